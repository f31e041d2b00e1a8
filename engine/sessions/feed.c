/* Reading sessions: the feed, one row, and receipts. */
#include "engine/sessions/internal.h"

static session_record host_record(sessions *self, oa_str model, oa_arena *arena)
{
    session_record record = {
        .row = {.id = OA_STR(SESSION_HOST_ID),
                .kind = HOST_SESSION_KIND_HOST,
                .name = model.ptr ? model : OA_STR("none")},
        .started_at = self->started_at,
    };
    session_make_live(self, &record, model, false, arena);
    return record;
}

static host_session shown(sessions *self, session_record *record, int64_t now, oa_arena *arena)
{
    external_show_staleness(record, now, arena);
    /* Boards from before this state fail on it. */
    if (record->row.state == HOST_SESSION_STATE_CANCELLED && !self->options.emit_cancelled_state)
        record->row.state = HOST_SESSION_STATE_FAILED;
    return record->row;
}

static void add_rows(sessions *self, session_record_list records, oa_arena *arena, host_session_list *feed)
{
    int64_t now = sessions_now(self);
    for (size_t i = 0; i < records.count; i++)
        if (!external_is_lost(&records.items[i], now))
            OA_APPEND(arena, feed, shown(self, &records.items[i], now, arena));
}

bool sessions_list(sessions *self, oa_str model, oa_arena *arena, host_session_list *feed, oa_error *error)
{
    *feed = (host_session_list){0};
    OA_APPEND(arena, feed, host_record(self, model, arena).row);
    sql *db = journal_read(self->options.journal);
    add_rows(self, session_store_list(db, SHELF_LIVE, -1, arena), arena, feed);
    add_rows(self, session_store_list(db, SHELF_SUSPENDED, -1, arena), arena, feed);
    add_rows(self, session_store_list(db, SHELF_HISTORY, SESSIONS_HISTORY_LIMIT, arena), arena, feed);
    return journal_end(db, error);
}

bool sessions_find(sessions *self, sql *db, oa_str id, oa_arena *arena, host_session *session)
{
    session_record record;
    int64_t now = sessions_now(self);
    if (!session_store_find(db, id, arena, &record) || record.shelf == SHELF_CLOSED || external_is_lost(&record, now))
        return false;
    *session = shown(self, &record, now, arena);
    return true;
}

/* Nothing runs when a session is lost, so its receipt is written when someone first needs it. */
static bool close_if_lost(sessions *self, oa_str id, oa_arena *arena, oa_error *error)
{
    session_record record;
    sql *db = journal_read(self->options.journal);
    bool lost = session_store_find(db, id, arena, &record) && external_is_lost(&record, sessions_now(self));
    if (!journal_end(db, error))
        return false;
    if (!lost)
        return true;
    db = journal_write(self->options.journal);
    external_close_lost(self, db, arena);
    return journal_end(db, error);
}

static void explain_missing_receipt(sql *db, oa_str id, oa_arena *arena)
{
    session_record record;
    if (oa_str_is(id, SESSION_HOST_ID))
        sql_fail(db, OA_ERROR_NOT_FOUND, "the Host has not ended, so it has no receipt");
    else if (session_store_find(db, id, arena, &record))
        sql_fail(db, OA_ERROR_NOT_FOUND, "%.*s has not ended, so it has no receipt yet: it is %s", QUOTED_ID(id),
                 host_session_state_name(record.row.state).ptr);
    else
        sql_fail(db, OA_ERROR_NOT_FOUND, "a session %.*s was never journaled on this Host", QUOTED_ID(id));
}

bool sessions_receipt(sessions *self, oa_str id, oa_arena *arena, host_work_receipt *receipt, oa_error *error)
{
    if (!close_if_lost(self, id, arena, error))
        return false;
    sql *db = journal_read(self->options.journal);
    if (!session_store_find_receipt(db, id, arena, receipt))
        explain_missing_receipt(db, id, arena);
    return journal_end(db, error);
}

static const char *why_not_cancellable(host_session_kind kind)
{
    if (kind == HOST_SESSION_KIND_TASK)
        return "is a task, one turn with no boundary to stop at: close its stream to interrupt it";
    if (kind == HOST_SESSION_KIND_EXTERNAL)
        return "is an external session: this Host does not own its process";
    return "is a resumed run, which this route cannot cancel: use `conifer flow cancel`";
}

bool sessions_check_cancellable(sessions *self, oa_str id, oa_arena *arena, oa_error *error)
{
    if (oa_str_is(id, SESSION_HOST_ID))
        return oa_fail(error, OA_ERROR_CONFLICT,
                       "the Host is not a cancellable session: interrupt its turn, or stop the Host process");
    host_session row;
    sql *db = journal_read(self->options.journal);
    if (!sessions_find(self, db, id, arena, &row))
        sql_fail(db, OA_ERROR_NOT_FOUND, "there is no live session %.*s", QUOTED_ID(id));
    else if (row.state == HOST_SESSION_STATE_SUSPENDED)
        sql_fail(db, OA_ERROR_NOT_FOUND, "%.*s is suspended, not live: `conifer flow cancel` ends it", QUOTED_ID(id));
    else if (row.ended_ts.set)
        sql_fail(db, OA_ERROR_NOT_FOUND, "%.*s has already finished", QUOTED_ID(id));
    else if (!row.cancellable.value)
        sql_fail(db, OA_ERROR_CONFLICT, "%.*s %s", QUOTED_ID(id), why_not_cancellable(row.kind));
    return journal_end(db, error);
}
