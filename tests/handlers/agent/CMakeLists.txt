conifer_test(external_sessions LINK test_host test_clock)
