conifer_test_contract(shop client)
conifer_test(client_requests LINK shop_client mock_server oa_server)
conifer_test(client_replies LINK shop_client mock_server)
