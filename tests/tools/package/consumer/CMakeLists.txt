cmake_minimum_required(VERSION 3.22)
project(report C)

find_package(Conifer 0.1 REQUIRED)
add_executable(report report.c)
target_link_libraries(report PRIVATE Conifer::host_client Conifer::search_client Conifer::oa_server Conifer::oa_testing)
add_custom_target(generator_runs ALL COMMAND Conifer::codegen --version)
