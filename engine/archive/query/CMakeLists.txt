add_library(archive_query boolean.c clause.c compact.c date.c describe.c explain.c filters.c lower.c parse.c reader.c
    session_fields.c sources.c stages.c tree.c vocabulary.c)
target_link_libraries(archive_query PUBLIC archive_names search_types PRIVATE engine_base text)
