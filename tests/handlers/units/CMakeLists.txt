add_library(units_scene scene.c)
target_link_libraries(units_scene PUBLIC archive_logs oa_client)

foreach(name units_query units_paging units_verbs user_state)
    conifer_test(${name} LINK units_scene search_client)
endforeach()
