add_library(sessions external.c feed.c registration.c sessions.c store.c)
target_link_libraries(sessions PUBLIC journal host_types)
