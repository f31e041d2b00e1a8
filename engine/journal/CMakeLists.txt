add_library(journal commit.c journal.c sql.c store.c)
target_link_libraries(journal PUBLIC engine_base PRIVATE PkgConfig::sqlite)
