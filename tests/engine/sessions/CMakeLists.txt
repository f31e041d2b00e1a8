conifer_test(sessions LINK sessions PkgConfig::sqlite)
