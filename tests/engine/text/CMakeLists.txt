conifer_test(text LINK text)
