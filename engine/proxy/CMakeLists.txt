# What the proxy's callers need.
add_library(proxy_link credential.c link.c money.c upstream.c)
target_link_libraries(proxy_link PUBLIC proxy_client PRIVATE config engine_base)

add_library(proxy
    bound.c
    ledger.c
    meter.c
    proxy.c
    record/capture.c
    record/delivery.c
    record/feed.c
    record/messages.c
    record/reply.c
    relay.c
    store.c)
target_link_libraries(proxy PUBLIC engine_base host_client proxy_link PRIVATE config journal model PkgConfig::sqlite)
