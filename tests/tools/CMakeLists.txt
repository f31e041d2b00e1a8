add_subdirectory(conifer)
add_subdirectory(package)
add_subdirectory(manual)
