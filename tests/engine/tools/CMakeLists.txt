add_library(test_workshop workshop.c)
target_link_libraries(test_workshop PUBLIC engine_base journal mcp test_main toolbox)

conifer_test(file_tools LINK test_workshop)
conifer_test(permit LINK test_workshop)
conifer_test(run_command LINK test_workshop)
conifer_test(fetch_url LINK mock_server test_workshop)
