add_library(canopy harness/claude_code.c harness/codex.c harness/conifer.c harness/harness.c)
target_link_libraries(canopy PUBLIC canopy_types engine_base host_types journal proxy_link PRIVATE model text workspace)
