add_library(test_importing importing.c)
target_link_libraries(test_importing PUBLIC archive_import test_main PRIVATE PkgConfig::sqlite)

conifer_test(archive_formats LINK test_importing)
conifer_test(archive_import LINK test_importing PkgConfig::libarchive SOURCES packing.c)
