conifer_test(observe_guards LINK observe PkgConfig::sqlite)
