conifer_test(host_info LINK test_host scripted_model)
conifer_test(peers LINK test_host test_clock)
