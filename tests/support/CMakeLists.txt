add_library(test_main main.c command.c scratch.c)
target_link_libraries(test_main PUBLIC oa_types PkgConfig::check Threads::Threads)
target_compile_definitions(test_main PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

add_library(scripted_model scripted_model.c scripted_wire.c)
target_link_libraries(scripted_model PUBLIC oa_types PkgConfig::check Threads::Threads)
add_library(mock_server mock_server.c)
target_link_libraries(mock_server PUBLIC test_main)

add_library(tiny_model tiny_model.c ${PROJECT_SOURCE_DIR}/engine/model/pull/gguf_writer.c)
target_link_libraries(tiny_model PUBLIC test_main m)

add_library(test_clock clock.c)
target_link_libraries(test_clock PUBLIC test_main engine_base)
