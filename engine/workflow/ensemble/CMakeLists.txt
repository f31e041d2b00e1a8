foreach(name change-review daily-digest release-notes todo-triage)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS builtins/${name}.toml)
    file(READ builtins/${name}.toml bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
    string(APPEND sources "    \"${bytes}\",\n")
endforeach()
configure_file(builtin_sources.c.in builtin_sources.c @ONLY)

add_library(ensemble
    ancestry.c builtins.c decide.c findings.c inputs.c link.c names.c order.c outline.c parse.c read_gate.c read_step.c
    read_table.c references.c store.c template.c ${CMAKE_CURRENT_BINARY_DIR}/builtin_sources.c)
target_link_libraries(ensemble PUBLIC ensemble_types host_types PRIVATE agents engine_base text)

add_library(ensemble_lint consent.c lint.c)
target_link_libraries(ensemble_lint PUBLIC ensemble grants tools_types PRIVATE toolbox)
