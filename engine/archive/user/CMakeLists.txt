# Queries read assertions, and what is saved is checked by the query language: hence two libraries.
add_library(archive_assertions assertions.c)
target_link_libraries(archive_assertions PUBLIC annotations_types archive_store search_types)

add_library(archive_user claims.c notes.c shelf.c)
target_link_libraries(archive_user PUBLIC archive_assertions archive_query PRIVATE engine_base)
