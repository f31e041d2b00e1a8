add_library(text nearest.c printable.c)
target_link_libraries(text PUBLIC oa_types)
