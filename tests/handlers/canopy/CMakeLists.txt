add_library(canopy_rig rig.c)
target_link_libraries(canopy_rig PUBLIC proxy_rig)

conifer_test(canopy_codex LINK canopy_rig)
conifer_test(canopy_ladder LINK canopy_rig)
conifer_test(canopy_legs LINK canopy_rig test_clock)
