add_subdirectory(base)
add_subdirectory(journal)
add_subdirectory(sessions)
add_subdirectory(text)
