conifer_test(cli LINK test_host)
conifer_test(serve LINK test_host)
conifer_test(export LINK test_host test_clock journal)

add_library(cli_typing typing.c)
target_link_libraries(cli_typing PUBLIC agent_scene util)
foreach(name cli_flow cli_host cli_run)
    conifer_test(${name} LINK cli_typing)
endforeach()
