conifer_test(http_client LINK oa_client mock_server)
conifer_test(url LINK oa_client)
conifer_test(lines LINK oa_client)
