# A library to a folder. `engine` ties them together.
add_subdirectory(base)
add_subdirectory(journal)
add_subdirectory(model)
add_subdirectory(sessions)
add_subdirectory(text)
add_subdirectory(workflow)
