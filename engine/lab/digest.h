/* SHA-256, in hex. */
#ifndef ENGINE_LAB_DIGEST_H
#define ENGINE_LAB_DIGEST_H

#include "oa/buf.h"

#include <mbedtls/md.h>

#define DIGEST_SIZE 32

static inline oa_str digest_text(const unsigned char *digest, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < DIGEST_SIZE; i++)
        oa_buf_printf(&text, "%02x", digest[i]);
    return oa_buf_str(&text);
}

static inline oa_str digest_of(oa_str bytes, oa_arena *arena)
{
    unsigned char digest[DIGEST_SIZE];
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), (const unsigned char *)bytes.ptr, bytes.len, digest);
    return digest_text(digest, arena);
}

#endif
