add_library(peers identity.c peers.c store.c)
target_link_libraries(peers PUBLIC control_types journal PRIVATE engine_base text)
