add_library(oa_types
    arena.c
    buf.c
    decode.c
    encode.c
    error.c
    file.c
    format.c
    json.c
    json_lint.c
    json_number.c
    json_parse.c
    json_write.c
    operation.c
    pattern.c
    rules.c
    str.c
    type.c
    union.c
    utf8.c
    walk.c)
target_include_directories(oa_types PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/codegen/runtime/include>)
target_link_libraries(oa_types PRIVATE PkgConfig::yajl PkgConfig::pcre2 m)
