add_library(archive_find cursor.c diagnose.c embedding.c facets.c find.c hits.c plan.c ranking.c semantic.c words.c)
target_link_libraries(archive_find PUBLIC archive_query archive_read PRIVATE m model)
