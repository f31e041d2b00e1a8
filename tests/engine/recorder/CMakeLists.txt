conifer_test(redact LINK recorder)
