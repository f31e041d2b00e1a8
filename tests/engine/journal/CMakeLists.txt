conifer_test(journal LINK journal)
conifer_test(commit LINK journal PkgConfig::sqlite)
