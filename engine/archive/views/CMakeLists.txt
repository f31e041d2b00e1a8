add_library(archive_views context.c correlation.c image.c mentions.c neighbors.c views.c)
target_link_libraries(archive_views PUBLIC archive_read PRIVATE m observe PkgConfig::pcre2)
