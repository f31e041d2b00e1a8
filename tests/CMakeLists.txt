set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# conifer_test(NAME [SOURCES more.c...] [LINK library...] [NEEDS program...])
#
# Builds NAME_test.c, which defines test_suite(), as the test NAME. NEEDS names the targets that it runs.
function(conifer_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LINK;NEEDS")
    add_executable(${name}_test ${name}_test.c ${test_SOURCES})
    target_link_libraries(${name}_test PRIVATE ${test_LINK} test_main)
    if(test_NEEDS)
        add_dependencies(${name}_test ${test_NEEDS})
    endif()
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_subdirectory(support)
add_subdirectory(codegen)
add_subdirectory(engine)
add_subdirectory(handlers)
add_subdirectory(tools)
add_subdirectory(conformance)
add_subdirectory(fuzz)
add_subdirectory(released)
