add_library(inference store.c store_sessions.c turns.c)
target_link_libraries(inference PUBLIC journal control_types inference_types)
