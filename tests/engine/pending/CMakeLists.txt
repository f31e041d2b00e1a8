conifer_test(pending LINK test_workshop)
