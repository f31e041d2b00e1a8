conifer_test(intake LINK scripted_model test_host)
