# The build needs no Node, so these look for it as they start. tools/test installs it, and the packages.
set(run [[command -v node >/dev/null && test -d "$1/node_modules" || exit 77
          exec node "$0"]])
foreach(name calls iterators types)
    add_test(NAME js_${name}
        COMMAND sh -c ${run} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js ${PROJECT_SOURCE_DIR}/tests)
    set_tests_properties(js_${name} PROPERTIES
        SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()
