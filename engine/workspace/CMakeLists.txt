add_library(workspace access.c files.c resolve.c)
target_link_libraries(workspace PUBLIC grants PRIVATE engine_base)
