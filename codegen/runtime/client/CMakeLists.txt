add_library(oa_client call.c compose.c explain.c headers.c http.c lines.c transfer.c url.c)
target_link_libraries(oa_client PUBLIC oa_types PRIVATE PkgConfig::curl Threads::Threads)
