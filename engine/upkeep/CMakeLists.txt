add_library(upkeep backup.c doctor.c stores.c)
target_link_libraries(upkeep PUBLIC upkeep_types PRIVATE engine PkgConfig::sqlite)
