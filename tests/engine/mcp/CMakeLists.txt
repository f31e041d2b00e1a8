add_executable(scripted_mcp_server scripted_server.c)
target_link_libraries(scripted_mcp_server PRIVATE oa_types)

conifer_test(mcp LINK test_workshop NEEDS scripted_mcp_server)
conifer_test(mcp_filesystem LINK test_workshop)
