conifer_test(manual LINK test_host scripted_model)
