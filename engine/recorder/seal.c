#include "engine/recorder/seal.h"

#include "engine/base/secret.h"

#include <mbedtls/chachapoly.h>
#include <mbedtls/md.h>
#include <stdlib.h>

#define KEY_BYTES 32
#define NONCE_BYTES 12
#define TAG_BYTES 16

struct sealer {
    mbedtls_chachapoly_context cipher;
    mbedtls_md_context_t hmac;
    unsigned char nonce[NONCE_BYTES]; /* starts anywhere, and counts up */
};

/* These calls fail only for want of memory. */
static void must(int status)
{
    if (status != 0)
        abort();
}

static const unsigned char *bytes_of(oa_str text)
{
    return (const unsigned char *)text.ptr;
}

static void derive(oa_str secret, oa_str purpose, unsigned char key[KEY_BYTES])
{
    must(mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), bytes_of(secret), secret.len, bytes_of(purpose),
                         purpose.len, key));
}

sealer *sealer_new(oa_str secret)
{
    sealer *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    unsigned char key[KEY_BYTES];
    derive(secret, OA_STR("seal"), key);
    mbedtls_chachapoly_init(&self->cipher);
    must(mbedtls_chachapoly_setkey(&self->cipher, key));

    derive(secret, OA_STR("fingerprint"), key);
    mbedtls_md_init(&self->hmac);
    must(mbedtls_md_setup(&self->hmac, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), true));
    must(mbedtls_md_hmac_starts(&self->hmac, key, sizeof key));

    explicit_bzero(key, sizeof key);
    secret_random(self->nonce, sizeof self->nonce);
    return self;
}

void sealer_free(sealer *self)
{
    if (!self)
        return;
    mbedtls_chachapoly_free(&self->cipher);
    mbedtls_md_free(&self->hmac);
    free(self);
}

static void advance_nonce(sealer *self)
{
    for (size_t i = 0; i < NONCE_BYTES && ++self->nonce[i] == 0; i++)
        continue;
}

oa_str seal(sealer *self, oa_str plain, oa_str context, oa_arena *arena)
{
    size_t size = NONCE_BYTES + plain.len + TAG_BYTES;
    unsigned char *sealed = oa_arena_alloc(arena, size);
    advance_nonce(self);
    memcpy(sealed, self->nonce, NONCE_BYTES);
    must(mbedtls_chachapoly_encrypt_and_tag(&self->cipher, plain.len, self->nonce, bytes_of(context), context.len,
                                            bytes_of(plain), sealed + NONCE_BYTES, sealed + size - TAG_BYTES));
    return (oa_str){(const char *)sealed, size};
}

oa_str seal_open(sealer *self, oa_str sealed, oa_str context, oa_arena *arena)
{
    if (sealed.len < NONCE_BYTES + TAG_BYTES)
        return (oa_str){0};
    size_t size = sealed.len - NONCE_BYTES - TAG_BYTES;
    const unsigned char *nonce = bytes_of(sealed), *cipher_text = nonce + NONCE_BYTES;
    unsigned char *plain = oa_arena_alloc(arena, size + 1);
    if (mbedtls_chachapoly_auth_decrypt(&self->cipher, size, nonce, bytes_of(context), context.len, cipher_text + size,
                                        cipher_text, plain) != 0)
        return (oa_str){0};
    plain[size] = '\0';
    return (oa_str){(const char *)plain, size};
}

oa_str seal_fingerprint(sealer *self, oa_str text, oa_arena *arena)
{
    unsigned char *digest = oa_arena_alloc(arena, KEY_BYTES);
    must(mbedtls_md_hmac_reset(&self->hmac));
    must(mbedtls_md_hmac_update(&self->hmac, bytes_of(text), text.len));
    must(mbedtls_md_hmac_finish(&self->hmac, digest));
    return (oa_str){(const char *)digest, SEAL_FINGERPRINT_BYTES};
}
