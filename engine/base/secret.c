#include "engine/base/secret.h"

#include "oa/buf.h"

#include <errno.h>
#include <mbedtls/constant_time.h>
#include <mbedtls/md.h>
#include <stdlib.h>
#include <sys/random.h>

#define SHA256_BYTES 32

static void write_hex(const unsigned char *bytes, size_t count, char *hex)
{
    for (size_t i = 0; i < count; i++) {
        hex[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
        hex[2 * i + 1] = "0123456789abcdef"[bytes[i] & 15];
    }
    hex[2 * count] = '\0';
}

static oa_str to_hex(const unsigned char *bytes, size_t count, oa_arena *arena)
{
    char *hex = oa_arena_alloc(arena, 2 * count + 1);
    write_hex(bytes, count, hex);
    return (oa_str){hex, 2 * count};
}

static void sha256(oa_str bytes, unsigned char digest[SHA256_BYTES])
{
    if (mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), (const unsigned char *)bytes.ptr, bytes.len, digest))
        abort();
}

void secret_random(void *bytes, size_t count)
{
    for (size_t filled = 0; filled < count;) {
        ssize_t got = getrandom((char *)bytes + filled, count - filled, 0);
        if (got < 0 && errno != EINTR)
            abort();
        filled += got > 0 ? (size_t)got : 0;
    }
}

oa_str secret_random_hex(size_t count, oa_arena *arena)
{
    unsigned char *bytes = oa_arena_alloc(arena, count);
    secret_random(bytes, count);
    return to_hex(bytes, count, arena);
}

oa_str secret_new(oa_arena *arena)
{
    return secret_random_hex(32, arena);
}

oa_str sha256_hex(oa_str bytes, oa_arena *arena)
{
    unsigned char digest[SHA256_BYTES];
    sha256(bytes, digest);
    return to_hex(digest, sizeof digest, arena);
}

/* Digests are compared, so that the time does not give the length away either. */
bool secret_equal(oa_str presented, oa_str expected)
{
    unsigned char ours[SHA256_BYTES], theirs[SHA256_BYTES];
    sha256(expected, ours);
    sha256(presented, theirs);
    return mbedtls_ct_memcmp(ours, theirs, SHA256_BYTES) == 0 && expected.len > 0;
}

bool secret_matches_hash(oa_str presented, oa_str hash)
{
    unsigned char digest[SHA256_BYTES];
    char hex[2 * SHA256_BYTES + 1];
    sha256(presented, digest);
    write_hex(digest, sizeof digest, hex);
    return presented.len > 0 && hash.len == 2 * sizeof digest && mbedtls_ct_memcmp(hex, hash.ptr, hash.len) == 0;
}

oa_str secret_hide(oa_str text, oa_str secret, oa_arena *arena)
{
    oa_buf hidden = {.arena = arena};
    for (const char *at; secret.len > 0 && text.len > 0 && (at = memmem(text.ptr, text.len, secret.ptr, secret.len));) {
        size_t before = (size_t)(at - text.ptr);
        oa_buf_add(&hidden, oa_str_slice(text, 0, before));
        oa_buf_puts(&hidden, "[REDACTED]");
        text = oa_str_slice(text, before + secret.len, text.len);
    }
    oa_buf_add(&hidden, text);
    return oa_buf_str(&hidden);
}
