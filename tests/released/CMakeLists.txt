conifer_test(released LINK test_host test_clock)

add_library(test_fill fill.c)
target_link_libraries(test_fill PUBLIC canopy_rig recorder_rig test_main)

add_executable(make_released_home make_home.c)
target_compile_definitions(make_released_home PRIVATE CONIFER_VERSION="${PROJECT_VERSION}")
target_link_libraries(make_released_home PRIVATE test_fill)
