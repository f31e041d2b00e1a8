# Objects, not an archive: the route tables call the handlers, and the handlers call the tables' replies.
add_library(handlers OBJECT handlers.c listeners.c problem.c request_log.c)
target_link_libraries(handlers PUBLIC engine ensemble_lint control_server host_server search_server oa_client)

add_subdirectory(agent)
add_subdirectory(archive)
add_subdirectory(console)
add_subdirectory(canopy)
add_subdirectory(gates)
add_subdirectory(host)
add_subdirectory(inference)
add_subdirectory(proxy)
add_subdirectory(recorder)
add_subdirectory(observe)
add_subdirectory(lab)

# What `conifer-codegen bump` writes for new operations, until it is filled in and moved to its plane.
file(GLOB skeletons CONFIGURE_DEPENDS new/*.c)
target_sources(handlers PRIVATE ${skeletons})
