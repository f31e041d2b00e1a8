add_library(recorder
    chain.c
    grant_store.c
    health.c
    ingest.c
    otel.c
    patterns.c
    purge.c
    rack.c
    reader.c
    recorder.c
    redact.c
    retention.c
    scrub.c
    seal.c
    store.c
    tables.c
    transcript.c
    unescape.c)
target_link_libraries(recorder
    PUBLIC host_types journal recorder_types
    PRIVATE text m PkgConfig::pcre2 PkgConfig::sqlite ${MBEDCRYPTO_LIBRARY})
