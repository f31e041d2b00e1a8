add_library(soak_load client.c errands.c errands_agent.c errands_host.c errands_stores.c load.c site.c)
target_link_libraries(soak_load PUBLIC canopy_rig tiny_model)
if(TARGET conifer-worker)
    add_dependencies(soak_load conifer-worker)
endif()

foreach(name soak_damage soak_full_disk soak_kills soak_limits soak_steady)
    conifer_test(${name} LINK soak_load)
endforeach()
