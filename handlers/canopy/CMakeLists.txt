target_sources(handlers PRIVATE tasks.c)
target_link_libraries(handlers PUBLIC canopy_server)
