add_library(config address.c config.c layer.c ticket.c)
target_link_libraries(config PUBLIC control_types PRIVATE engine_base text oa_client)
