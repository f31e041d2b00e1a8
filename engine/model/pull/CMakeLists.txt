add_library(engine_pull
    catalog.c
    checkpoint.c
    checksum.c
    convert.c
    download.c
    gguf_writer.c
    hub.c
    library.c
    pull.c
    safetensors.c
    selection.c
    staging.c
    vocabulary.c)
target_link_libraries(engine_pull PUBLIC hub_types oa_client PRIVATE engine_base ${MBEDCRYPTO_LIBRARY} m)
