#include "engine/proxy/record/delivery.h"

#include "engine/base/clock.h"
#include "engine/base/log.h"
#include "engine/base/secret.h"
#include "engine/config/address.h"
#include "engine/proxy/credential.h"
#include "host_client.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define PATIENCE_MS (10 * MS_PER_SECOND)
#define NS_PER_MS 1000000

parcel *parcel_new(int64_t now)
{
    parcel *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (parcel){.calls = 1, .made_ms = now};
    struct timespec time;
    uint32_t noise;
    clock_gettime(CLOCK_REALTIME, &time);
    secret_random(&noise, sizeof noise);
    snprintf(self->stamp, sizeof self->stamp, "evt_%" PRId64 "_%08" PRIx32,
             (int64_t)time.tv_sec * MS_PER_SECOND * NS_PER_MS + time.tv_nsec, noise);
    return self;
}

void parcel_free(parcel *self)
{
    capture_free(self->turn);
    free(self);
}

static host_recorder_event gap_event(const parcel *item, gap_kind kind, int64_t seq, oa_arena *arena)
{
    return (host_recorder_event){
        .which = HOST_RECORDER_EVENT_IS_GAP,
        .gap = {.kind = HOST_RECORDER_GAP_EVENT_KIND_GAP,
                .event_id = oa_str_format(arena, "%s%s", item->stamp, kind == GAP(PREFIX_RESET) ? "r" : "g"),
                .seq = seq,
                .ts_ms = item->turn ? item->turn->turn.ts_ms : item->made_ms,
                .gap = kind},
    };
}

/* Returns the last seq that it used. */
static int64_t unpack(const rack_session *session, const parcel *item, oa_arena *arena,
                      host_recorder_event_list *events, prefix *tip)
{
    int64_t seq = session->last_seq;
    if (!item->turn) {
        host_recorder_event lost = gap_event(item, item->lost_as, seq + item->calls, arena);
        lost.gap.seq_from = oa_some_int(seq + 1);
        lost.gap.seq_to = oa_some_int(lost.gap.seq);
        OA_APPEND(arena, events, lost);
        return lost.gap.seq;
    }
    host_recorder_turn_event turn = capture_turn(item->turn, &session->chain, arena, tip);
    if (turn.request_delta.full && session->chain.added > 0)
        OA_APPEND(arena, events, gap_event(item, GAP(PREFIX_RESET), ++seq, arena));
    turn.event_id = oa_cstr(item->stamp);
    turn.seq = ++seq;
    OA_APPEND(arena, events, (host_recorder_event){.which = HOST_RECORDER_EVENT_IS_TURN, .turn = turn});
    return seq;
}

static gap_kind ingest(const oa_client *client, const host_recorder_ingest_args *args, oa_arena *arena)
{
    oa_error error;
    host_recorder_ingest_result_op result;
    host_recorder_ingest_result tally;
    if (host_client_recorder_ingest(client, args, arena, &result, &error)) {
        if (!host_recorder_ingest_result_from_json(result.ok->data, arena, &tally, &error) || tally.refused.count == 0)
            return 0;
        oa_error_set(&error, OA_ERROR_INVALID, "%.*s", OA_STR_ARG(tally.refused.items[0].message));
    }
    if (error.kind != OA_ERROR_INVALID && error.kind != OA_ERROR_TOO_LARGE)
        return error.kind == OA_ERROR_DENIED ? GAP(RECORDING_OFF) : GAP(HOST_OFFLINE);
    log_warning("%s refused an event of %s: %s", args->body.rack_id.ptr, args->body.session_key.ptr, error.message);
    return GAP(DROPPED_QUEUE_FULL);
}

static gap_kind send_parcel(const courier *by, rack_session *session, const parcel *item, oa_arena *arena)
{
    oa_error error;
    control_address address;
    oa_client client = {.timeout_ms = PATIENCE_MS, .cancelled = by->is_cancelled, .context = by->context};
    host_recorder_ingest_args args = {.body = {.rack_id = session->rack_id, .session_key = session->key}};
    if (!credential_of_rack(by->home, session->rack_id, arena, &args.x_conifer_recorder_write, &error))
        return GAP(RECORDING_OFF);
    if (!address_find(by->home, arena, &address, &error) ||
        !address_find_token(by->home, arena, &client.bearer, &error))
        return GAP(HOST_OFFLINE);
    client.base_url = address.control_url.ptr;

    prefix tip;
    int64_t last_seq = unpack(session, item, arena, &args.body.events, &tip);
    gap_kind obstacle = ingest(&client, &args, arena);
    /* After a turn that was too much for the Host, the next must not be sent with all of it again. */
    if (item->turn && (!obstacle || obstacle == GAP(DROPPED_QUEUE_FULL)))
        chain_extend(&session->chain, &tip);
    if (!obstacle)
        session->last_seq = last_seq;
    return obstacle;
}

gap_kind deliver(const courier *by, rack_session *session, const parcel *item)
{
    oa_arena arena = {0};
    gap_kind obstacle = send_parcel(by, session, item, &arena);
    oa_arena_free(&arena);
    return obstacle;
}
