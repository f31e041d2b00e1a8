add_library(toolbox
    archive.c builtins.c catalog.c command.c confine.c edit.c fetch.c footing.c observe.c permit.c plain_text.c
    read.c remote.c result.c search.c toolbox.c view.c)
target_link_libraries(toolbox PUBLIC grants host_types pending workspace PRIVATE archive_find engine_base mcp oa_client observe text PkgConfig::pcre2)
