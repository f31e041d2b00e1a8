#include "engine/model/pull/checksum.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SHA1_DIGITS 40
#define SHA256_DIGITS 64

bool checksum_is_valid(oa_str text)
{
    return (text.len == SHA1_DIGITS || text.len == SHA256_DIGITS) && strspn(text.ptr, "0123456789abcdef") == text.len;
}

void checksum_open(checksum *self, oa_str expected, int64_t size)
{
    *self = (checksum){.expected = expected, .size = size};
    mbedtls_md_type_t type = expected.len == SHA1_DIGITS ? MBEDTLS_MD_SHA1 : MBEDTLS_MD_SHA256;
    mbedtls_md_init(&self->hash);
    if (mbedtls_md_setup(&self->hash, mbedtls_md_info_from_type(type), 0) != 0)
        abort(); /* out of memory */
    checksum_restart(self);
}

void checksum_close(checksum *self)
{
    mbedtls_md_free(&self->hash);
}

void checksum_restart(checksum *self)
{
    mbedtls_md_starts(&self->hash);
    if (self->expected.len == SHA1_DIGITS) {
        char head[32];
        int length = snprintf(head, sizeof head, "blob %" PRId64, self->size);
        checksum_add(self, (oa_str){head, (size_t)length + 1}); /* with its NUL */
    }
}

void checksum_add(checksum *self, oa_str bytes)
{
    mbedtls_md_update(&self->hash, (const unsigned char *)bytes.ptr, bytes.len);
}

bool checksum_matches(checksum *self)
{
    unsigned char digest[MBEDTLS_MD_MAX_SIZE];
    char hex[SHA256_DIGITS + 1] = "";
    mbedtls_md_finish(&self->hash, digest);
    for (size_t i = 0; i < self->expected.len / 2; i++)
        snprintf(hex + 2 * i, 3, "%02x", digest[i]);
    return oa_str_is(self->expected, hex);
}
