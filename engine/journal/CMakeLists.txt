add_library(journal arrears.c commit.c export.c journal.c readers.c sql.c sql_draft.c store.c)
target_link_libraries(journal PUBLIC engine_base records_types PRIVATE PkgConfig::sqlite)
