conifer_test(arena)
conifer_test(json)
conifer_test(str)
conifer_test(pattern)
