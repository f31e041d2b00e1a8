add_library(workspace files.c guard.c keys.c resolve.c survey.c)
target_link_libraries(workspace PUBLIC grants PRIVATE engine_base)
