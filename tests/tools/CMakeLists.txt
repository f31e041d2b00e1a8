add_subdirectory(conifer)
