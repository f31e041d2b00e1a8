add_library(pending diff.c pending.c settle.c stage.c store.c)
target_link_libraries(pending PUBLIC host_types workspace PRIVATE engine_base journal Threads::Threads)
