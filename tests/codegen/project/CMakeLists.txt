conifer_test(check NEEDS conifer conifer-codegen)
conifer_test(bump LINK engine_base oa_client test_toolchain NEEDS installable)
