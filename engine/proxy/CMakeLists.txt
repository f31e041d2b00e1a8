# What the proxy's callers need.
add_library(proxy_link credential.c link.c money.c)
target_link_libraries(proxy_link PUBLIC proxy_client PRIVATE config engine_base)
