conifer_test(schemathesis LINK test_fill tiny_model)
