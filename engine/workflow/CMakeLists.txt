add_subdirectory(ensemble)
