add_library(agents agents.c spec.c)
target_link_libraries(agents PUBLIC host_types PRIVATE engine_base grants tasks_types)

add_library(turn brief.c conversation.c settle.c turn.c)
target_link_libraries(turn PUBLIC agents model pending toolbox PRIVATE engine_base text)

add_library(tasks task_store.c tasks.c)
target_link_libraries(tasks PUBLIC sessions tasks_types turn PRIVATE engine_base)
