# A library to a folder. `engine` ties them together.
add_subdirectory(base)
add_subdirectory(config)
add_subdirectory(journal)
add_subdirectory(model)
add_subdirectory(peers)
add_subdirectory(sessions)
add_subdirectory(text)
add_subdirectory(workflow)

add_library(engine engine.c)
target_link_libraries(engine PUBLIC config engine_base engine_pull journal model peers sessions text)
