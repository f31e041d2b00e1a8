conifer_test(grants LINK grants)
