add_subdirectory(types)
add_subdirectory(client)
add_subdirectory(server)
add_subdirectory(testing)
