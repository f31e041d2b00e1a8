add_library(engine_base
    base64url.c
    clock.c
    durable.c
    folder.c
    home.c
    keychain.c
    log.c peer_user.c
    process.c
    process_run.c
    sandbox.c
    secret.c
    timestamp.c
    toml_convert.cpp
    toml_read.c
    toml_write.c)
target_link_libraries(engine_base PUBLIC oa_types Threads::Threads PRIVATE text PkgConfig::toml ${MBEDCRYPTO_LIBRARY})
