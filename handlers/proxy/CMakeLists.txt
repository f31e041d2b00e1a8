target_sources(handlers PRIVATE calls.c listener.c tokens.c)
target_link_libraries(handlers PUBLIC proxy proxy_server)
