conifer_test(cli LINK test_host)
conifer_test(serve LINK test_host)
