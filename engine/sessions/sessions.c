/* The life of the Host's own sessions. */
#include "engine/sessions/internal.h"

#include <stdlib.h>

#define LOCAL_ENDPOINT "host:local"

void session_make_live(sessions *self, session_record *record, oa_str model, bool cancellable, oa_arena *arena)
{
    host_session *row = &record->row;
    record->shelf = SHELF_LIVE;
    row->state = HOST_SESSION_STATE_RUNNING;
    row->started_ts = oa_some_int(record->started_at / MS_PER_SECOND);
    row->cancellable = oa_some_bool(cancellable);
    row->cwd = oa_cstr(self->options.root);
    if (model.ptr) {
        row->route = OA_NEW(arena, host_session_route_inline);
        *row->route = (host_session_route_inline){
            .lane = HOST_SESSION_ROUTE_INLINE_LANE_LOCAL, .model = model, .endpoint = OA_STR(LOCAL_ENDPOINT)};
    }
}

/* Leaves what a row keeps in every state, since the contract ties each other field to some states alone. */
static void leave_state(session_record *record)
{
    const host_session *row = &record->row;
    record->row = (host_session){.id = row->id, .kind = row->kind, .name = row->name, .tokens = row->tokens};
}

static void record_act(sql *db, const char *kind, const session_record *record)
{
    journal_record(db, kind, record->row.id, &host_session_descriptor, &record->row);
}

void session_enter(sql *db, const session_record *record)
{
    session_store_add(db, record);
    record_act(db, "session.began", record);
}

void session_close(sql *db, const session_record *record, host_work_receipt *receipt)
{
    receipt->session_id = record->row.id;
    receipt->kind = host_work_receipt_kind_named(host_session_kind_name(record->row.kind));
    receipt->name = record->row.name;
    receipt->started_ts = oa_some_int(record->started_at / MS_PER_SECOND);
    session_store_update(db, record);
    session_store_set_receipt(db, receipt);
    journal_record(db, "session.ended", receipt->session_id, &host_work_receipt_descriptor, receipt);
}

#define ON(shelf) (1U << (shelf))

/* Fails the transaction unless the session lies on one of `shelves`. */
static bool load(sql *db, oa_str id, unsigned shelves, oa_arena *arena, session_record *record)
{
    if (!session_store_find(db, id, arena, record))
        return sql_fail(db, OA_ERROR_CONFLICT, "there is no session %.*s", QUOTED_ID(id));
    return (shelves & ON(record->shelf)) ||
           sql_fail(db, OA_ERROR_CONFLICT, "%.*s is %s", QUOTED_ID(id), host_session_state_name(record->row.state).ptr);
}

void sessions_begin(sessions *self, sql *db, const session_start *start)
{
    oa_arena arena = {0};
    session_record record = {
        .row = {.id = start->id, .kind = start->kind, .name = start->name},
        .started_at = sessions_now(self),
        .retried_from = start->retried_from,
    };
    session_make_live(self, &record, start->model, start->cancellable, &arena);
    session_enter(db, &record);
    oa_arena_free(&arena);
}

void sessions_add_tokens(sessions *self, sql *db, oa_str id, int64_t prompt, int64_t completion)
{
    (void)self;
    oa_arena arena = {0};
    session_record record;
    if (load(db, id, ON(SHELF_LIVE), &arena, &record)) {
        host_session_tokens total = record.row.tokens ? *record.row.tokens : (host_session_tokens){0};
        total.prompt += prompt;
        total.completion += completion;
        record.row.tokens = &total;
        session_store_update(db, &record);
    }
    oa_arena_free(&arena);
}

void sessions_set_paused(sessions *self, sql *db, oa_str id, bool paused, oa_str last_event)
{
    (void)self;
    oa_arena arena = {0};
    session_record record;
    if (load(db, id, ON(SHELF_LIVE), &arena, &record)) {
        record.row.state = paused ? HOST_SESSION_STATE_PAUSED : HOST_SESSION_STATE_RUNNING;
        record.row.last_event = last_event;
        session_store_update(db, &record);
    }
    oa_arena_free(&arena);
}

void sessions_suspend(sessions *self, sql *db, oa_str id, session_park park)
{
    (void)self;
    oa_arena arena = {0};
    session_record record;
    if (load(db, id, ON(SHELF_LIVE), &arena, &record)) {
        leave_state(&record);
        record.shelf = SHELF_SUSPENDED;
        record.row.state = HOST_SESSION_STATE_SUSPENDED;
        record.row.waiting_on = park.waiting_on;
        record.row.suspend_kind = park.suspend_kind;
        if (park.suspend_kind == HOST_SESSION_SUSPEND_KIND_ENTRY_TIME_GATE)
            record.row.wrapper_cycle = oa_some_int(park.wrapper_cycle);
        session_store_update(db, &record);
        record_act(db, "session.suspended", &record);
    }
    oa_arena_free(&arena);
}

void sessions_wake(sessions *self, sql *db, oa_str id, oa_str model, bool cancellable)
{
    oa_arena arena = {0};
    session_record record;
    if (load(db, id, ON(SHELF_SUSPENDED), &arena, &record)) {
        leave_state(&record);
        session_make_live(self, &record, model, cancellable, &arena);
        session_store_update(db, &record);
        record_act(db, "session.woke", &record);
    }
    oa_arena_free(&arena);
}

static host_work_receipt receipt_of(const session_record *record, const session_end *end, oa_arena *arena)
{
    host_work_receipt receipt = {
        .outcome = end->outcome,
        .end_reason = end->end_reason,
        .ended_ts = record->row.ended_ts.value,
        .reporter = HOST_WORK_RECEIPT_REPORTER_HOST,
    };
    if (end->model.ptr) {
        receipt.route = OA_NEW(arena, host_session_route);
        *receipt.route = (host_session_route){
            .lane = HOST_SESSION_ROUTE_LANE_LOCAL, .model = end->model, .endpoint = OA_STR(LOCAL_ENDPOINT)};
    }
    if (record->row.tokens) {
        receipt.tokens = OA_NEW(arena, host_work_receipt_tokens);
        receipt.tokens->prompt = oa_some_int(record->row.tokens->prompt);
        receipt.tokens->completion = oa_some_int(record->row.tokens->completion);
    }
    if (record->retried_from.ptr) {
        receipt.evidence = OA_NEW(arena, host_work_receipt_evidence);
        receipt.evidence->retried_from = record->retried_from;
    }
    return receipt;
}

/* `ms` is unset when nobody saw it end. */
static void finish(sql *db, session_record *record, const session_end *end, int64_t now, oa_opt_int ms, oa_arena *arena)
{
    leave_state(record);
    record->shelf = SHELF_HISTORY;
    record->row.state = host_session_state_named(host_work_receipt_outcome_name(end->outcome));
    record->row.ok = oa_some_bool(end->outcome == HOST_WORK_RECEIPT_OUTCOME_COMPLETED);
    record->row.ended_ts = oa_some_int(now / MS_PER_SECOND);
    record->row.ms = ms;
    record->row.steps = end->steps;
    host_work_receipt receipt = receipt_of(record, end, arena);
    session_close(db, record, &receipt);
}

void sessions_end(sessions *self, sql *db, oa_str id, const session_end *end)
{
    oa_arena arena = {0};
    session_record record;
    int64_t now = sessions_now(self);
    if (load(db, id, ON(SHELF_LIVE) | ON(SHELF_SUSPENDED), &arena, &record))
        finish(db, &record, end, now, oa_some_int(now > record.started_at ? now - record.started_at : 0), &arena);
    if (self->options.on_end)
        self->options.on_end(self->options.context);
    oa_arena_free(&arena);
}

static bool recover(sessions *self, oa_error *error)
{
    static const session_end died = {
        .outcome = HOST_WORK_RECEIPT_OUTCOME_FAILED,
        .end_reason = OA_STR_INIT(SESSION_END_HOST_DIED),
    };
    oa_arena arena = {0};
    sql *db = journal_write(self->options.journal);
    session_record_list live = session_store_list(db, SHELF_LIVE, -1, &arena);
    for (size_t i = live.count; i-- > 0;)
        if (live.items[i].row.kind != HOST_SESSION_KIND_EXTERNAL)
            finish(db, &live.items[i], &died, self->started_at, (oa_opt_int){0}, &arena);
    external_close_lost(self, db, &arena);
    oa_arena_free(&arena);
    return journal_end(db, error);
}

sessions *sessions_open(const sessions_options *options, oa_error *error)
{
    sessions *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (sessions){.options = *options, .started_at = clock_now(options->clock)};
    if (session_store_migrate(options->journal, error) && recover(self, error))
        return self;
    sessions_close(self);
    return NULL;
}

void sessions_close(sessions *self)
{
    free(self);
}
