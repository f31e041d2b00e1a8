add_subdirectory(gates)
add_subdirectory(host)
