conifer_test(package LINK test_host NEEDS installable)
if(CONIFER_SANITIZE)
    set(sanitize -fsanitize=${CONIFER_SANITIZE})
endif()
include(GNUInstallDirs)
target_compile_definitions(package_test PRIVATE
    CMAKE="${CMAKE_COMMAND}" C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    LIBDIR="${CMAKE_INSTALL_LIBDIR}" "FLAGS=\"-Wall -Wextra -Werror ${sanitize}\"")

# Built here too, so that the linter knows how to read it.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/generated/host ${CMAKE_CURRENT_BINARY_DIR}/conifer SYMBOLIC)
add_executable(package_consumer consumer/report.c)
target_include_directories(package_consumer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(package_consumer PRIVATE host_client)
