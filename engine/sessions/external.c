#include "engine/sessions/external.h"

#include "engine/base/secret.h"
#include "engine/sessions/internal.h"
#include "records_types.h"

#include <inttypes.h>

#define STALE_AFTER_WINDOWS 3
#define LOST_AFTER_WINDOWS 10
#define MAX_CLIENT_BYTES 200

static bool has_missed(const session_record *record, int64_t windows, int64_t now)
{
    return record->row.kind == HOST_SESSION_KIND_EXTERNAL && record->shelf == SHELF_LIVE &&
           now >= record->heard_at + windows * record->window;
}

bool external_is_lost(const session_record *record, int64_t now)
{
    return has_missed(record, LOST_AFTER_WINDOWS, now);
}

void external_show_staleness(session_record *record, int64_t now, oa_arena *arena)
{
    if (!has_missed(record, STALE_AFTER_WINDOWS, now))
        return;
    record->row.stale = oa_some_bool(true);
    record->row.last_event =
        oa_str_format(arena, "no heartbeat for %" PRId64 "s", (now - record->heard_at) / MS_PER_SECOND);
}

static void close_external(sql *db, session_record *record, int64_t ended_at, host_work_receipt receipt)
{
    record->shelf = SHELF_CLOSED;
    record->secret_hash = (oa_str){0};
    receipt.ended_ts = ended_at / MS_PER_SECOND;
    receipt.reporter = HOST_WORK_RECEIPT_REPORTER_CLIENT;
    session_close(db, record, &receipt);
}

/* Each ends at its deadline, however much later that is noticed. */
void external_close_lost(sessions *self, sql *db, oa_arena *arena)
{
    session_record_list lost = session_store_list_silent(db, sessions_now(self), LOST_AFTER_WINDOWS, arena);
    for (size_t i = 0; i < lost.count; i++) {
        session_record *record = &lost.items[i];
        close_external(db, record, record->heard_at + LOST_AFTER_WINDOWS * record->window,
                       (host_work_receipt){.end_reason = OA_STR("heartbeat_lost")});
    }
}

/* The time in nanoseconds, as the contract has it, and then 64 random bits, so that no id leads to another. */
static oa_str mint_id(int64_t now, oa_arena *arena)
{
    uint64_t random;
    secret_random(&random, sizeof random);
    return oa_str_format(arena, "x%" PRId64 "000000%020" PRIu64, now, random);
}

static host_session row_of(const host_external_session_registration *registration, oa_str client, int64_t now,
                           oa_arena *arena)
{
    return (host_session){
        .id = mint_id(now, arena),
        .kind = HOST_SESSION_KIND_EXTERNAL,
        .name = registration->name,
        .state = HOST_SESSION_STATE_RUNNING,
        .started_ts = oa_some_int(now / MS_PER_SECOND),
        .cancellable = oa_some_bool(false),
        .cwd = registration->cwd,
        .harness = registration->harness,
        .client = client.len > 0 ? oa_utf8_truncate(client, MAX_CLIENT_BYTES) : (oa_str){0},
    };
}

bool external_register(sessions *self, const host_external_session_registration *registration, oa_str client,
                       oa_arena *arena, host_register_session_reply *ticket, oa_error *error)
{
    int64_t now = sessions_now(self);
    oa_str secret = secret_new(arena);
    session_record record = {
        .row = row_of(registration, client, now, arena),
        .shelf = SHELF_LIVE,
        .started_at = now,
        .secret_hash = sha256_hex(secret, arena),
        .heard_at = now,
        .window = self->options.heartbeat_secs * MS_PER_SECOND,
    };
    *ticket = (host_register_session_reply){
        .id = record.row.id, .secret = secret, .heartbeat_secs = self->options.heartbeat_secs};

    sql *db = journal_write(self->options.journal);
    external_close_lost(self, db, arena);
    if (session_store_count_external(db) >= self->options.max_external)
        sql_fail(db, OA_ERROR_BUSY,
                 "this Host holds at most %" PRId64 " live external sessions: end one, or raise max_external_sessions",
                 self->options.max_external);
    session_enter(db, &record);
    return journal_end(db, error);
}

static bool is_the_hosts_own(oa_str id)
{
    return oa_str_is(id, SESSION_HOST_ID) || journal_id_number(id, 't') || journal_id_number(id, 'r');
}

/* Finds the caller's live session, or fails the transaction. */
static bool admit(sessions *self, sql *db, external_caller caller, oa_arena *arena, session_record *record)
{
    oa_str id = caller.id;
    if (is_the_hosts_own(id))
        return sql_fail(db, OA_ERROR_CONFLICT, "%.*s is not an external session: the Host watches its own work",
                        QUOTED_ID(id));
    if (!session_store_find(db, id, arena, record))
        return sql_fail(db, OA_ERROR_NOT_FOUND, "there is no external session %.*s", QUOTED_ID(id));
    if (record->shelf != SHELF_LIVE || external_is_lost(record, sessions_now(self)))
        return sql_fail(db, OA_ERROR_NOT_FOUND, "%.*s is closed, and its receipt says why: register again",
                        QUOTED_ID(id));
    return secret_matches_hash(caller.secret, record->secret_hash) ||
           sql_fail(db, OA_ERROR_UNAUTHENTICATED, "this is not the secret that the session was registered with");
}

bool external_authenticate(sessions *self, external_caller caller, oa_arena *arena, oa_error *error)
{
    session_record record;
    sql *db = journal_read(self->options.journal);
    admit(self, db, caller, arena, &record);
    return journal_end(db, error);
}

static bool check_claim(const host_heartbeat_session_body_tokens *claim, oa_arena *arena, oa_error *error)
{
    oa_decoder faults = {.arena = arena};
    if (claim->prompt.value < 0)
        OA_APPEND(arena, &faults.violations, (oa_violation){OA_STR("/tokens/prompt"), OA_STR("must be at least 0")});
    if (claim->completion.value < 0)
        OA_APPEND(arena, &faults.violations,
                  (oa_violation){OA_STR("/tokens/completion"), OA_STR("must be at least 0")});
    return oa_decoder_finish(&faults, error);
}

/* Claims are running totals, so each replaces the last. */
static void take_claim(host_session *row, const host_heartbeat_session_body_tokens *claim, oa_arena *arena)
{
    if (!claim->prompt.set && !claim->completion.set)
        return;
    if (!row->tokens_claimed)
        row->tokens_claimed = OA_NEW(arena, host_session_tokens_claimed);
    if (claim->prompt.set)
        row->tokens_claimed->prompt = claim->prompt;
    if (claim->completion.set)
        row->tokens_claimed->completion = claim->completion;
}

static void take_report(host_session *row, const host_heartbeat_session_body *report, oa_arena *arena)
{
    if (report->status)
        row->state = host_session_state_named(host_heartbeat_session_body_status_name(report->status));
    if (report->last_event.ptr)
        row->last_event = report->last_event;
    if (report->tokens)
        take_claim(row, report->tokens, arena);
}

bool external_heartbeat(sessions *self, external_caller caller, const host_heartbeat_session_body *report,
                        oa_arena *arena, oa_error *error)
{
    if (report && report->tokens && !check_claim(report->tokens, arena, error))
        return false;
    session_record record = {0};
    sql *db = journal_write(self->options.journal);
    if (admit(self, db, caller, arena, &record)) {
        record.heard_at = sessions_now(self);
        if (report)
            take_report(&record.row, report, arena);
        session_store_update(db, &record);
    }
    return journal_end(db, error);
}

static host_work_receipt receipt_of(const host_end_session_body *report, oa_arena *arena)
{
    host_work_receipt receipt = {
        .outcome = host_work_receipt_outcome_named(host_end_session_body_outcome_name(report->outcome)),
    };
    records_external_evidence told = {.exit_code = report->exit_code, .summary = report->summary};
    if (told.exit_code.set || told.summary.ptr) {
        receipt.evidence = OA_NEW(arena, host_work_receipt_evidence);
        oa_json_map_extend(&receipt.evidence->extra, records_external_evidence_to_json(&told, arena), arena);
    }
    return receipt;
}

bool external_end(sessions *self, external_caller caller, const host_end_session_body *report, oa_arena *arena,
                  oa_error *error)
{
    session_record record;
    sql *db = journal_write(self->options.journal);
    if (admit(self, db, caller, arena, &record))
        close_external(db, &record, sessions_now(self), receipt_of(report, arena));
    return journal_end(db, error);
}
