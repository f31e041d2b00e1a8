add_library(archive_query boolean.c clause.c compact.c complete.c date.c describe.c explain.c filters.c groups.c lower.c
    match.c parse.c reader.c refs.c rows.c session_fields.c sources.c stages.c tree.c units.c vocabulary.c)
target_link_libraries(archive_query PUBLIC archive_names search_types units_types PRIVATE archive_assertions engine_base text)
