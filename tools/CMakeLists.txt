add_subdirectory(conifer)
add_subdirectory(package)
