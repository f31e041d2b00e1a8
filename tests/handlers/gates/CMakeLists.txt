conifer_test(gates LINK test_host)
conifer_test(access LINK handlers)
