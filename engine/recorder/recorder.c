/* The racks' slots, their grants, and the thread that sweeps them. */
#include "engine/base/log.h"
#include "engine/base/secret.h"
#include "engine/recorder/internal.h"
#include "engine/recorder/retention.h"

#include <mbedtls/base64.h>
#include <stdlib.h>

#define SWEEP_INTERVAL_MS (10 * MS_PER_MINUTE)
#define TOKEN_BYTES 32
#define TOKEN_LENGTH 43

static const recorder_terms default_terms = {.days = RECORDER_DEFAULT_DAYS, .max_bytes = RECORDER_DEFAULT_MAX_BYTES};

recorder *recorder_open(const recorder_options *options, oa_error *error)
{
    redact_rules *rules = grant_store_migrate(options->journal, error) ? redact_rules_new(error) : NULL;
    if (!rules)
        return NULL;
    recorder *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    *self = (recorder){.options = *options, .rules = rules};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->closing, NULL);
    return self;
}

void recorder_close(recorder *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->closing);
    pthread_mutex_unlock(&self->lock);
    if (self->has_sweeper)
        pthread_join(self->sweeper, NULL);

    for (rack_slot *slot = self->slots; slot; slot = slot->next) {
        rack_close(&slot->rack);
        pthread_mutex_destroy(&slot->lock);
    }
    pthread_cond_destroy(&self->closing);
    pthread_mutex_destroy(&self->lock);
    redact_rules_free(self->rules);
    oa_arena_free(&self->arena);
    free(self);
}

static rack_slot *slot_of(recorder *self, oa_str rack_id)
{
    pthread_mutex_lock(&self->lock);
    rack_slot *slot = self->slots;
    while (slot && !oa_str_equal(slot->rack.id, rack_id))
        slot = slot->next;
    if (!slot) {
        slot = OA_NEW(&self->arena, rack_slot);
        slot->rack = rack_at(self->options.home, rack_id, &self->arena);
        slot->next = self->slots;
        pthread_mutex_init(&slot->lock, NULL);
        self->slots = slot;
    }
    pthread_mutex_unlock(&self->lock);
    return slot;
}

rack_slot *recorder_take(recorder *self, oa_str rack_id, oa_arena *arena, oa_error *error)
{
    rack_slot *slot = slot_of(self, rack_id);
    pthread_mutex_lock(&slot->lock);
    slot->grant = (rack_grant){.terms = default_terms};
    if (grant_store_find(self->options.journal, rack_id, arena, &slot->grant, error))
        return slot;
    recorder_release(slot);
    return NULL;
}

void recorder_release(rack_slot *slot)
{
    pthread_mutex_unlock(&slot->lock);
}

void recorder_trim(recorder *self, rack_slot *slot)
{
    oa_error error;
    if (!retention_apply(&slot->rack, &slot->grant.terms, clock_now(self->options.clock), &error))
        log_warning("cannot evict from %s: %s", slot->rack.id.ptr, error.message);
}

/* A rack that cannot be opened says so in its health, and is tried again next time. */
static void sweep(recorder *self)
{
    oa_arena arena = {0};
    oa_error error;
    rack_grant_list grants;
    bool listed = grant_store_list(self->options.journal, &arena, &grants, &error);
    for (size_t i = 0; listed && i < grants.count; i++) {
        rack_slot *slot = recorder_take(self, grants.items[i].rack_id, &arena, &error);
        if (!slot)
            continue;
        if (recorder_finish_purge(self, slot, &error) && rack_has_store(&slot->rack) &&
            rack_open_to_write(&slot->rack, &error))
            recorder_trim(self, slot);
        recorder_release(slot);
    }
    oa_arena_free(&arena);
}

static bool rest_until(recorder *self, int64_t time)
{
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing && clock_wait_until(self->options.clock, &self->closing, &self->lock, time))
        continue;
    bool goes_on = !self->is_closing;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *keep_sweeping(void *context)
{
    recorder *self = context;
    int64_t next;
    do {
        next = clock_now(self->options.clock) + SWEEP_INTERVAL_MS;
        sweep(self);
    } while (rest_until(self, next));
    return NULL;
}

void recorder_begin(recorder *self)
{
    self->has_sweeper = pthread_create(&self->sweeper, NULL, keep_sweeping, self) == 0;
    if (!self->has_sweeper)
        log_warning("cannot start a thread: racks will evict only as they record");
}

static oa_str mint_token(oa_arena *arena)
{
    unsigned char bytes[TOKEN_BYTES], text[TOKEN_LENGTH + 2];
    size_t length;
    secret_random(bytes, sizeof bytes);
    if (mbedtls_base64_encode(text, sizeof text, &length, bytes, sizeof bytes) != 0)
        abort();
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        text[i] = text[i] == '+' ? '-' : text[i] == '/' ? '_' : text[i];
    return oa_str_copy(arena, (oa_str){(const char *)text, TOKEN_LENGTH});
}

static recorder_terms terms_of(const host_recorder_grant_put *put)
{
    recorder_terms terms = default_terms;
    if (put->policy && put->policy->days.set)
        terms.days = put->policy->days.value;
    if (put->policy && put->policy->max_bytes.set)
        terms.max_bytes = put->policy->max_bytes.value;
    terms.tool_io_full = put->tool_io_full == HOST_RECORDER_GRANT_PUT_TOOL_IO_FULL_TRUE;
    return terms;
}

static bool can_record(recorder *self, rack_slot *slot, oa_error *error)
{
    redactor *secrets = redactor_new(self->rules, self->options.home, (oa_str_list){0});
    bool can_redact = redactor_is_whole(secrets, error);
    redactor_free(secrets);
    return can_redact && recorder_finish_purge(self, slot, error) && rack_open_to_write(&slot->rack, error);
}

static bool arm(recorder *self, rack_slot *slot, const host_recorder_grant_put *put, oa_arena *arena,
                host_recorder_grant *reply, oa_error *error)
{
    if (!can_record(self, slot, error))
        return false;
    reply->write_token = mint_token(arena);
    reply->token_rotated = oa_some_bool(slot->grant.token_hash.ptr != NULL);
    reply->consent_line = OA_STR(RECORDER_CONSENT_LINE);
    slot->grant = (rack_grant){
        .rack_id = slot->rack.id,
        .armed_ms = oa_some_int(clock_now(self->options.clock)),
        .terms = terms_of(put),
        .token_hash = sha256_hex(reply->write_token, arena),
    };
    sql *db = journal_write(self->options.journal);
    grant_store_save(db, &slot->grant);
    journal_record(db, "rack.armed", slot->rack.id, &recorder_terms_descriptor, &slot->grant.terms);
    if (!journal_end(db, error))
        return false;
    recorder_trim(self, slot);
    return true;
}

static bool disarm(recorder *self, rack_slot *slot, oa_error *error)
{
    if (!slot->grant.armed_ms.set)
        return true;
    slot->grant.armed_ms = (oa_opt_int){0};
    sql *db = journal_write(self->options.journal);
    grant_store_save(db, &slot->grant);
    journal_record(db, "rack.disarmed", slot->rack.id, NULL, NULL);
    return journal_end(db, error);
}

bool recorder_put_grant(recorder *self, oa_str rack_id, const host_recorder_grant_put *put, oa_arena *arena,
                        host_recorder_grant *grant, oa_error *error)
{
    rack_slot *slot = recorder_take(self, rack_id, arena, error);
    if (!slot)
        return false;
    *grant = (host_recorder_grant){.rack_id = rack_id, .armed = put->armed == HOST_RECORDER_GRANT_PUT_ARMED_TRUE};
    bool done = grant->armed ? arm(self, slot, put, arena, grant, error) : disarm(self, slot, error);
    grant->policy.days = oa_some_int(slot->grant.terms.days);
    grant->policy.max_bytes = oa_some_int(slot->grant.terms.max_bytes);
    grant->armed_ms = slot->grant.armed_ms;
    grant->armed_ms_is_null = !grant->armed;
    recorder_release(slot);
    return done;
}
