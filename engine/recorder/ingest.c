/* A batch on its way in: validated and redacted on the caller's thread, then sealed and written in one commit. */
#include "engine/base/secret.h"
#include "engine/recorder/internal.h"
#include "engine/recorder/scrub.h"

#define WRONG_TOKEN "x-conifer-recorder-write must hold the write token that the rack was last armed with"

typedef struct arrival {
    oa_str event_id; /* as it was sent: it is only fingerprinted, and echoed */
    stored_event event;
} arrival;

typedef struct intake {
    recorder *owner;
    const recorder_batch *batch;
    oa_arena *arena;
    host_recorder_ingest_result *result;
    redactor *secrets;
    bool can_redact;
    bool tool_io_full;
    oa_str session_key;
    OA_LIST_OF(arrival);
} intake;

static bool check_standing(const rack_grant *holder, oa_error *error)
{
    if (!holder)
        return oa_fail(error, OA_ERROR_DENIED, WRONG_TOKEN);
    return holder->armed_ms.set || oa_fail(error, OA_ERROR_CONFLICT, "%s is disarmed", holder->rack_id.ptr);
}

static bool check_token(const rack_grant *grant, oa_str write_token, oa_error *error)
{
    return check_standing(secret_matches_hash(write_token, grant->token_hash) ? grant : NULL, error);
}

bool recorder_admit(recorder *self, oa_str write_token, oa_arena *arena, oa_error *error)
{
    rack_grant_list grants;
    if (!grant_store_list(self->options.journal, arena, &grants, error))
        return false;
    const rack_grant *holder = NULL;
    for (size_t i = 0; i < grants.count; i++) {
        if (secret_matches_hash(write_token, grants.items[i].token_hash))
            holder = &grants.items[i];
    }
    return check_standing(holder, error);
}

static bool read_event(const oa_json *value, oa_arena *arena, host_recorder_event *event, oa_error *error)
{
    if (!host_recorder_event_from_json(value, arena, event, error))
        return false;
    if (oa_json_string(oa_json_get(value, "event_id")).len == 0)
        return oa_fail(error, OA_ERROR_INVALID, "/event_id must not be empty");
    const host_recorder_gap_event *gap = event->which == HOST_RECORDER_EVENT_IS_GAP ? &event->gap : NULL;
    if (gap && gap->seq_from.set && gap->seq_to.set && gap->seq_from.value > gap->seq_to.value)
        return oa_fail(error, OA_ERROR_INVALID, "/seq_to must not be less than /seq_from");
    return true;
}

/* Even a gap needs its ids, so they are redacted as far as that works, and withheld where it does not. */
static oa_str redacted_id(const intake *self, oa_str id)
{
    return redact(self->secrets, &id, self->arena) ? id : OA_STR(REDACTED);
}

static stored_event keep_gap(const intake *self, const host_recorder_gap_event *gap)
{
    return (stored_event){
        .ts_ms = gap->ts_ms,
        .facts = {.session_key = self->session_key,
                  .event_id = redacted_id(self, gap->event_id),
                  .seq = gap->seq,
                  .gap = recorder_gap_named(host_recorder_gap_event_gap_name(gap->gap)),
                  .seq_from = gap->seq_from,
                  .seq_to = gap->seq_to},
    };
}

static void reduce_to_gap(stored_event *event, recorder_gap why)
{
    const recorder_facts *facts = &event->facts;
    event->turn = (oa_str){0};
    event->facts =
        (recorder_facts){.session_key = facts->session_key, .event_id = facts->event_id, .seq = facts->seq, .gap = why};
}

static stored_event keep_turn(const intake *self, host_recorder_turn_event *turn)
{
    stored_event event = {.ts_ms = turn->ts_ms, .facts = {.session_key = self->session_key, .seq = turn->seq}};
    if (!self->can_redact || !scrub_turn(self->secrets, turn, self->tool_io_full, self->arena)) {
        event.facts.event_id = redacted_id(self, turn->event_id);
        reduce_to_gap(&event, RECORDER_GAP_REDACTOR_UNAVAILABLE);
        return event;
    }
    event.turn = host_recorder_turn_event_encode(turn, self->arena);
    event.facts.event_id = turn->event_id;
    event.facts.model = turn->model_effective.ptr ? turn->model_effective : turn->model_requested;
    event.facts.status = turn->status;
    if (turn->usage) {
        event.facts.input_tokens = turn->usage->input_tokens;
        event.facts.output_tokens = turn->usage->output_tokens;
    }
    return event;
}

static void prepare_event(intake *self, const oa_json *value)
{
    oa_str event_id = oa_json_string(oa_json_get(value, "event_id"));
    host_recorder_event event;
    oa_error fault;
    if (!read_event(value, self->arena, &event, &fault)) {
        *OA_PUSH(self->arena, &self->result->refused) = (host_recorder_ingest_result_refused_item){
            .event_id = event_id,
            .code = HOST_RECORDER_INGEST_RESULT_REFUSED_ITEM_CODE_INVALID_EVENT,
            .message = oa_str_copy(self->arena, oa_cstr(fault.message)),
        };
        return;
    }
    bool is_gap = event.which == HOST_RECORDER_EVENT_IS_GAP;
    OA_APPEND(self->arena, self,
              (arrival){event_id, is_gap ? keep_gap(self, &event.gap) : keep_turn(self, &event.turn)});
}

static void prepare(intake *self)
{
    const recorder_options *options = &self->owner->options;
    oa_str_list known = {.items = options->secrets.items, .count = options->secrets.count};
    OA_APPEND(self->arena, &known, self->batch->write_token);
    oa_error shown_in_health;
    self->secrets = redactor_new(self->owner->rules, options->home, known);
    self->can_redact = redactor_is_whole(self->secrets, &shown_in_health);
    self->session_key = redacted_id(self, self->batch->session_key);
    for (size_t i = 0; i < self->batch->events.count; i++)
        prepare_event(self, &self->batch->events.items[i]);
    redactor_free(self->secrets);
}

static void tally(const intake *self, const arrival *stored)
{
    host_recorder_ingest_result_gapped_item gapped = {
        .event_id = stored->event_id,
        .gap = host_recorder_ingest_result_gapped_item_gap_named(recorder_gap_name(stored->event.facts.gap)),
    };
    if (gapped.gap)
        OA_APPEND(self->arena, &self->result->gapped, gapped);
    else
        self->result->accepted++;
}

static bool write_all(intake *self, const rack *target, oa_error *error)
{
    oa_error shown_in_health;
    bool has_room = recorder_has_room(self->owner, target, &shown_in_health);
    int64_t now = clock_now(self->owner->options.clock);
    oa_arena scratch = {0};
    store_begin(&target->store);
    int64_t last_id = store_last_id(&target->store);
    for (size_t i = 0; i < self->count; i++) {
        stored_event *event = &self->items[i].event;
        if (!has_room && event->turn.ptr)
            reduce_to_gap(event, RECORDER_GAP_DISK_LOW);
        event->id = ++last_id;
        event->arrived_ms = now;
        event->mark = store_mark_of_event(&target->store, self->items[i].event_id, &scratch);
        if (store_add(&target->store, event, &scratch))
            tally(self, &self->items[i]);
        else
            self->result->deduped++;
        oa_arena_reset(&scratch);
    }
    oa_arena_free(&scratch);
    return store_end(&target->store, error);
}

/* The grant is checked again here, so that nothing lands after a disarm, a rotation or a purge has been answered. */
static bool write_held(intake *self, rack_slot *slot, oa_error *error)
{
    if (!check_token(&slot->grant, self->batch->write_token, error) || !rack_open_to_write(&slot->rack, error))
        return false;
    if (!write_all(self, &slot->rack, error)) {
        slot->setback = *error;
        return false;
    }
    slot->setback.kind = OA_ERROR_NONE;
    recorder_trim(self->owner, slot);
    return true;
}

bool recorder_ingest(recorder *self, const recorder_batch *batch, oa_arena *arena, host_recorder_ingest_result *result,
                     oa_error *error)
{
    rack_grant grant = {0};
    if (!grant_store_find(self->options.journal, batch->rack_id, arena, &grant, error) ||
        !check_token(&grant, batch->write_token, error))
        return false;
    *result = (host_recorder_ingest_result){0};
    intake work = {
        .owner = self, .batch = batch, .arena = arena, .result = result, .tool_io_full = grant.terms.tool_io_full};
    prepare(&work);

    rack_slot *slot = recorder_take(self, batch->rack_id, arena, error);
    if (!slot)
        return false;
    bool written = write_held(&work, slot, error);
    recorder_release(slot);
    return written;
}
