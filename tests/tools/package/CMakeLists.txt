conifer_test(package LINK test_host test_toolchain NEEDS installable)
conifer_test(installed LINK test_host test_toolchain scripted_model NEEDS installable)
conifer_test(npm LINK test_host scripted_model NEEDS js_package)
include(GNUInstallDirs)
target_compile_definitions(package_test PRIVATE LIBDIR="${CMAKE_INSTALL_LIBDIR}")

# Built here too, so that the linter knows how to read it.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/generated/host ${CMAKE_CURRENT_BINARY_DIR}/conifer SYMBOLIC)
add_executable(package_consumer consumer/report.c)
target_include_directories(package_consumer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(package_consumer PRIVATE host_client)
