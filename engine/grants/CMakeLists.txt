add_library(grants grants.c parse.c)
target_link_libraries(grants PUBLIC tools_types)
