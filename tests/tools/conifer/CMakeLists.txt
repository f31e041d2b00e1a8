conifer_test(cli LINK test_host)
conifer_test(serve LINK test_host)
conifer_test(export LINK test_host test_clock journal)
