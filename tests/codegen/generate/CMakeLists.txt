conifer_test(diagnostics LINK codegen NEEDS conifer-codegen)
conifer_test(corpus LINK codegen test_toolchain NEEDS conifer-codegen)

conifer_test_contract(awkward server)
conifer_test(awkward LINK awkward_server oa_client)
