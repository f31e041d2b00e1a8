add_subdirectory(ensemble)
add_subdirectory(run)
