conifer_test(config LINK config engine_base)
