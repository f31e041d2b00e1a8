add_subdirectory(types)
