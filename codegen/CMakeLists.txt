add_subdirectory(runtime)

add_library(codegen
    emit/c.c
    emit/client.c
    emit/contract_test.c
    emit/descriptors.c
    emit/emit.c
    emit/operations.c
    emit/server.c
    emit/types.c
    load/diagnostics.c
    load/folder.c
    load/json.c
    load/sources.c
    load/table.c
    load/yaml.c
    load/yaml_scalar.c
    model/api.c
    model/bodies.c
    model/c_types.c
    model/fixtures.c
    model/keywords.c
    model/namer.c
    model/names.c
    model/objects.c
    model/operations.c
    model/parameters.c
    model/schema.c
    model/settle.c
    model/unions.c
    model/words.c)
target_link_libraries(codegen PUBLIC oa_types PRIVATE PkgConfig::yaml m)

add_executable(conifer-codegen
    main.c
    verbs/generate.c
    verbs/validate.c)
target_link_libraries(conifer-codegen PRIVATE codegen)
target_compile_definitions(conifer-codegen PRIVATE CONIFER_VERSION="${PROJECT_VERSION}")
