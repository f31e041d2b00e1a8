set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.sql)
file(READ schema.sql schema_hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" schema_bytes "${schema_hex}")
configure_file(schema.c.in schema.c @ONLY)

# Not "archive", which is libarchive's name to the linker.
add_library(archive_store archive.c matches.c migrate.c passes.c signals.c tokenizer.c ${CMAKE_CURRENT_BINARY_DIR}/schema.c)
target_sources(archive_store PRIVATE contains.c user/tables.c)
target_link_libraries(archive_store PRIVATE PkgConfig::pcre2)
target_link_libraries(archive_store PUBLIC journal PRIVATE m PkgConfig::sqlite)

add_subdirectory(query)
add_subdirectory(user)
add_subdirectory(read)
add_subdirectory(import)
add_subdirectory(find)
add_subdirectory(views)
