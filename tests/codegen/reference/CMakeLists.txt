conifer_test(reference LINK codegen NEEDS conifer-codegen)
