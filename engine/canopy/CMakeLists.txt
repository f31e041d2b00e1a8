add_library(canopy
    canopy.c
    harness/claude_code.c
    harness/codex.c
    harness/conifer.c
    harness/harness.c
    instances.c
    jail.c
    ladder.c
    leg.c
    output.c
    settle.c
    store.c
    tunnel.c)
target_link_libraries(canopy
    PUBLIC canopy_types engine_base host_types journal proxy_link
    PRIVATE grants m model text workspace)
