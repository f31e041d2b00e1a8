add_subdirectory(types)
add_subdirectory(client)
