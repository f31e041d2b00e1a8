add_library(test_workshop workshop.c)
target_link_libraries(test_workshop PUBLIC engine_base journal test_main toolbox)

conifer_test(file_tools LINK test_workshop)
