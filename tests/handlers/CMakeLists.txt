add_subdirectory(agent)
add_subdirectory(gates)
add_subdirectory(host)
add_subdirectory(inference)
