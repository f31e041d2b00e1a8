add_library(test_main main.c command.c scratch.c)
target_link_libraries(test_main PUBLIC oa_types PkgConfig::check Threads::Threads)
target_compile_definitions(test_main PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

# For the tests that build programs of their own.
add_library(test_toolchain INTERFACE)
if(CONIFER_SANITIZE)
    set(sanitize -fsanitize=${CONIFER_SANITIZE})
endif()
target_compile_definitions(test_toolchain INTERFACE
    CMAKE="${CMAKE_COMMAND}" C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    "FLAGS=\"-Wall -Wextra -Werror ${sanitize}\"")

add_library(scripted_model scripted_model.c scripted_wire.c)
target_link_libraries(scripted_model PUBLIC oa_types PkgConfig::check Threads::Threads)
add_library(mock_server mock_server.c)
target_link_libraries(mock_server PUBLIC test_main)

add_library(tiny_model tiny_model.c)
target_link_libraries(tiny_model PUBLIC test_main model_convert m)

add_library(test_clock clock.c)
target_link_libraries(test_clock PUBLIC test_main engine_base)

add_library(test_host host.c host_contract.c host_reply.c host_request.c)
target_link_libraries(test_host PUBLIC test_main oa_client oa_server
    annotations_types browse_types canopy_types console_types control_types host_types intake_types llamacpp_types
    observe_types ollama_types openai_types responses_types search_types units_types)
target_compile_definitions(test_host PUBLIC CONIFER_PROGRAM="${PROJECT_BINARY_DIR}/conifer")
add_dependencies(test_host conifer)

add_executable(exercised exercised.c)
target_link_libraries(exercised PRIVATE host_types search_types)
target_compile_definitions(exercised PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake "set(CTEST_CUSTOM_PRE_TEST \"truncate --size=0 exercised.txt\")\n")
