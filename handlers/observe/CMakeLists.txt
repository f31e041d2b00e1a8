target_sources(handlers PRIVATE queries.c sweep.c)
target_link_libraries(handlers PUBLIC observe_server)
