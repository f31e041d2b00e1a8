add_library(oa_testing contract_test.c)
target_link_libraries(oa_testing PUBLIC oa_types PRIVATE oa_server PkgConfig::check)
