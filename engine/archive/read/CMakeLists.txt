add_library(archive_names names.c)
target_link_libraries(archive_names PUBLIC archive_store search_types)

add_library(archive_read affordances.c changes.c health.c lineage.c messages.c prices.c session.c usage.c)
target_link_libraries(archive_read PUBLIC archive_names browse_types)
