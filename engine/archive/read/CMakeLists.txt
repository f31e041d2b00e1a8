add_library(archive_names names.c)
target_link_libraries(archive_names PUBLIC archive_store search_types)
