#include "engine/archive/passes.h"

#include "engine/base/secret.h"

#define REMEMBERED 256
#define HASH_LENGTH 64

typedef struct pass {
    char secret_hash[HASH_LENGTH];
    char origin_hash[HASH_LENGTH];
    int64_t expires_at;
    bool is_revoked;
} pass;

struct passes {
    wall_clock *clock;
    pthread_mutex_t lock;
    pass ring[REMEMBERED];
    size_t issued;
};

passes *passes_new(wall_clock *clock, oa_arena *arena)
{
    passes *self = OA_NEW(arena, passes);
    self->clock = clock;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

oa_str passes_issue(passes *self, oa_str origin, oa_arena *arena, int64_t *expires_at)
{
    oa_str secret = secret_new(arena);
    pass fresh = {.expires_at = clock_now(self->clock) + PASS_LIFETIME_SECONDS * MS_PER_SECOND};
    memcpy(fresh.secret_hash, sha256_hex(secret, arena).ptr, HASH_LENGTH);
    memcpy(fresh.origin_hash, sha256_hex(origin, arena).ptr, HASH_LENGTH);
    pthread_mutex_lock(&self->lock);
    self->ring[self->issued++ % REMEMBERED] = fresh;
    pthread_mutex_unlock(&self->lock);
    *expires_at = fresh.expires_at;
    return secret;
}

/* Hashes are compared, so the time that this takes says nothing of a secret. */
static pass *find(passes *self, oa_str secret, oa_arena *arena)
{
    oa_str hash = sha256_hex(secret, arena);
    for (size_t i = 0; i < REMEMBERED; i++)
        if (memcmp(self->ring[i].secret_hash, hash.ptr, HASH_LENGTH) == 0)
            return &self->ring[i];
    return NULL;
}

static pass_standing standing_of(const pass *held, int64_t now, oa_str origin_hash)
{
    if (!held)
        return PASS_INVALID;
    if (held->is_revoked)
        return PASS_REVOKED;
    if (now >= held->expires_at)
        return PASS_EXPIRED;
    return memcmp(held->origin_hash, origin_hash.ptr, HASH_LENGTH) == 0 ? PASS_GOOD : PASS_WRONG_ORIGIN;
}

pass_standing passes_check(passes *self, oa_str secret, oa_str origin, oa_arena *arena)
{
    pthread_mutex_lock(&self->lock);
    pass_standing standing = standing_of(find(self, secret, arena), clock_now(self->clock), sha256_hex(origin, arena));
    pthread_mutex_unlock(&self->lock);
    return standing;
}

void passes_revoke(passes *self, oa_str secret, oa_arena *arena)
{
    pthread_mutex_lock(&self->lock);
    pass *held = find(self, secret, arena);
    if (held)
        held->is_revoked = true;
    pthread_mutex_unlock(&self->lock);
}
