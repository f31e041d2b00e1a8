add_library(mcp link.c mcp.c protocol.c)
target_link_libraries(mcp PUBLIC control_types mcp_types PRIVATE engine_base oa_client)
target_compile_definitions(mcp PRIVATE CONIFER_VERSION="${PROJECT_VERSION}")
