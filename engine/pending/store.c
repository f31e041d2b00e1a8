#include "engine/pending/store.h"

/* How long an approved change can be undone. */
#define UNDO_WINDOW (30 * MS_PER_DAY)

/* The images lie apart, so that a change of state does not rewrite them, and they can go while the row stays. */
static const char *const migrations[] = {
    "CREATE TABLE changes ("
    "  seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, root TEXT NOT NULL,"
    "  tool TEXT NOT NULL, summary TEXT NOT NULL, path TEXT, action TEXT, state TEXT NOT NULL,"
    "  in_doubt INTEGER NOT NULL, expires_at INTEGER NOT NULL, ok INTEGER, output TEXT, note TEXT,"
    "  builds_on TEXT);"
    "CREATE INDEX changes_by_state ON changes (state);"
    "CREATE INDEX changes_in_doubt ON changes (tool) WHERE in_doubt;"
    "CREATE INDEX changes_by_session ON changes (session, state);"
    "CREATE TABLE change_images ("
    "  id TEXT PRIMARY KEY, mode INTEGER NOT NULL, added INTEGER NOT NULL, removed INTEGER NOT NULL,"
    "  truncated INTEGER NOT NULL, diff TEXT, before BLOB, after BLOB);"
    "CREATE TABLE change_undos (turn INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, approved_at INTEGER NOT NULL);"
    "CREATE INDEX change_undos_by_age ON change_undos (approved_at);",
};

bool change_store_migrate(journal *history, oa_error *error)
{
    return journal_migrate(history, "pending", migrations, OA_COUNT(migrations), error);
}

static void give_way(sql *db, oa_str id)
{
    sql_run(db, "UPDATE changes SET in_doubt = 0 WHERE id = ? AND state != 'applying'", id);
    if (sql_run(db, "UPDATE changes SET state = 'expired' WHERE id = ? AND state = 'staged'", id) > 0)
        journal_record(db, "change.expired", id, NULL, NULL);
}

/* A call that repeats one in doubt takes over its doubt, and its place in the queue if it still has one. */
static bool inherit_doubt(sql *db, const tools_action *action, oa_arena *arena)
{
    oa_str_list repeated = {0};
    sql_row *row = sql_query(db, "SELECT id, action FROM changes WHERE in_doubt AND tool = ?", action->tool);
    for (tools_action other; sql_next(row) && sql_decode(row, 1, &tools_action_descriptor, arena, &other);)
        if (oa_json_equal(other.args, action->args))
            OA_APPEND(arena, &repeated, sql_text(row, 0, arena));
    for (size_t i = 0; i < repeated.count; i++)
        give_way(db, repeated.items[i]);
    return repeated.count > 0;
}

pending_ticket change_store_add(sql *db, const pending_proposal *proposal, const unified_diff *diff, const char *root,
                                int64_t expires_at, oa_arena *arena)
{
    pending_ticket ticket = {
        .id = journal_next_id(db, 'p', arena),
        .in_doubt = proposal->action && inherit_doubt(db, proposal->action, arena),
    };
    sql_run(db,
            "INSERT INTO changes (seq, id, session, root, tool, summary, path, action, state, in_doubt, expires_at,"
            " builds_on) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'staged', ?, ?, ?)",
            journal_id_number(ticket.id, 'p'), ticket.id, proposal->session, root, proposal->tool, proposal->summary,
            proposal->path, sql_json(&tools_action_descriptor, proposal->action), ticket.in_doubt, expires_at,
            change_store_latest_staged(db, proposal->session, proposal->path, root, arena));
    if (proposal->path.ptr)
        sql_run(db, "INSERT INTO change_images VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ticket.id, proposal->before.mode,
                diff->added, diff->removed, diff->truncated, diff->text, sql_blob(proposal->before.content),
                sql_blob(proposal->after));
    return ticket;
}

static const tools_action *read_action(sql_row *row, int column, oa_arena *arena)
{
    tools_action *action = OA_NEW(arena, tools_action);
    return sql_decode(row, column, &tools_action_descriptor, arena, action) ? action : NULL;
}

bool change_store_load(sql *db, oa_str id, oa_arena *arena, change_record *out)
{
    *out = (change_record){.outcome.id = id};
    sql_row *row = sql_first(db,
                             "SELECT summary, state, ok, output, note, session, root, path, action, in_doubt, builds_on"
                             " FROM changes WHERE id = ?",
                             id);
    if (!row)
        return sql_fail(db, OA_ERROR_NOT_FOUND, "there is no change %.*s", OA_STR_ARG(id));
    out->outcome.summary = sql_text(row, 0, arena);
    out->outcome.state = tools_change_state_named(sql_text(row, 1, arena));
    out->outcome.ok = (oa_opt_bool){sql_opt_int(row, 2).set, sql_int(row, 2) != 0};
    out->outcome.output = sql_text(row, 3, arena);
    out->outcome.note = sql_text(row, 4, arena);
    out->session = sql_text(row, 5, arena);
    out->root = sql_text(row, 6, arena);
    out->path = sql_text(row, 7, arena);
    out->action = read_action(row, 8, arena);
    out->in_doubt = sql_int(row, 9);
    out->builds_on = sql_text(row, 10, arena);
    return !sql_failed(db);
}

bool change_store_load_images(sql *db, oa_arena *arena, change_record *out)
{
    sql_row *row = sql_first(db, "SELECT mode, before, after FROM change_images WHERE id = ?", out->outcome.id);
    if (!row)
        return false;
    out->before = (workspace_file){.mode = (unsigned)sql_int(row, 0), .content = sql_text(row, 1, arena)};
    out->after = sql_text(row, 2, arena);
    return true;
}

static void keep_for_undo(sql *db, const change_record *change, int64_t now)
{
    sql_run(db, "UPDATE change_images SET diff = NULL, mode = ? WHERE id = ?", change->before.mode, change->outcome.id);
    sql_run(db, "INSERT OR IGNORE INTO change_undos (id, approved_at) VALUES (?, ?)", change->outcome.id, now);
    sql_run(db, "DELETE FROM change_images WHERE id IN (SELECT id FROM change_undos WHERE approved_at < ?)",
            now - UNDO_WINDOW);
    sql_run(db, "DELETE FROM change_undos WHERE approved_at < ?", now - UNDO_WINDOW);
}

void change_store_save(sql *db, const change_record *change, int64_t now)
{
    const tools_outcome *outcome = &change->outcome;
    oa_opt_int ok = {outcome->ok.set, outcome->ok.value};
    sql_run(db, "UPDATE changes SET state = ?, ok = ?, output = ?, note = ?, in_doubt = ? WHERE id = ?",
            tools_change_state_name(outcome->state), ok, outcome->output, outcome->note, change->in_doubt, outcome->id);
    if (!change->path.ptr)
        return;
    if (outcome->state == TOOLS_CHANGE_STATE_APPROVED) {
        keep_for_undo(db, change, now);
    } else if (outcome->state == TOOLS_CHANGE_STATE_DISCARDED || outcome->state == TOOLS_CHANGE_STATE_EXPIRED ||
               outcome->state == TOOLS_CHANGE_STATE_UNDONE) {
        sql_run(db, "DELETE FROM change_images WHERE id = ?", outcome->id);
        sql_run(db, "DELETE FROM change_undos WHERE id = ?", outcome->id);
    }
}

static oa_json_map read_details(sql_row *row, oa_arena *arena)
{
    const tools_action *action = read_action(row, 10, arena);
    tools_change_details details = {
        .session = sql_text(row, 8, arena),
        .tool = sql_text(row, 9, arena),
        .args = action ? action->args : NULL,
        .in_doubt = {sql_int(row, 11) != 0, true},
    };
    oa_json_map members = {0};
    oa_json_map_extend(&members, tools_change_details_to_json(&details, arena), arena);
    return members;
}

static host_pending_change read_listed(sql_row *row, oa_arena *arena)
{
    host_pending_change listed = {
        .id = sql_text(row, 0, arena),
        .summary = sql_text(row, 1, arena),
        .seq = sql_opt_int(row, 2),
        .diff = sql_text(row, 4, arena),
        .extra = read_details(row, arena),
    };
    oa_str path = sql_text(row, 3, arena);
    if (path.ptr)
        OA_APPEND(arena, &listed.files, path);
    if (listed.diff.ptr) {
        listed.truncated = oa_some_bool(sql_int(row, 5) != 0);
        listed.added_lines = sql_opt_int(row, 6);
        listed.removed_lines = sql_opt_int(row, 7);
    }
    return listed;
}

void change_store_list(sql *db, oa_arena *arena, host_pending_change_list *changes)
{
    *changes = (host_pending_change_list){0};
    sql_row *row = sql_query(db, "SELECT id, summary, seq, path, diff, truncated, added, removed, session, tool,"
                                 " action, in_doubt FROM changes LEFT JOIN change_images USING (id)"
                                 " WHERE state = 'staged' ORDER BY seq");
    while (sql_next(row))
        OA_APPEND(arena, changes, read_listed(row, arena));
}

static oa_str_list read_ids(sql_row *row, oa_arena *arena)
{
    oa_str_list ids = {0};
    while (sql_next(row))
        OA_APPEND(arena, &ids, sql_text(row, 0, arena));
    return ids;
}

static oa_str read_id(sql_row *row, oa_arena *arena)
{
    return row ? sql_text(row, 0, arena) : (oa_str){0};
}

oa_str_list change_store_staged_by(sql *db, oa_str session, oa_arena *arena)
{
    return read_ids(
        sql_query(db, "SELECT id FROM changes WHERE session = ? AND state = 'staged' ORDER BY seq", session), arena);
}

oa_str_list change_store_half_done(sql *db, oa_arena *arena)
{
    return read_ids(sql_query(db, "SELECT id FROM changes WHERE state IN ('applying', 'undoing')"), arena);
}

oa_str_list change_store_overdue(sql *db, int64_t now, oa_arena *arena)
{
    return read_ids(
        sql_query(db, "SELECT id FROM changes WHERE state = 'staged' AND expires_at <= ? AND NOT in_doubt", now),
        arena);
}

pending_tally change_store_tally(sql *db, oa_str session)
{
    sql_row *row = sql_first(db,
                             "SELECT sum(state IN ('staged', 'applying')), sum(state = 'discarded'),"
                             " sum(state IN ('approved', 'undoing', 'undone')) FROM changes WHERE session = ?",
                             session);
    if (!row)
        return (pending_tally){0};
    return (pending_tally){.staged = sql_int(row, 0), .discarded = sql_int(row, 1), .approved = sql_int(row, 2)};
}

oa_str change_store_latest_approved(sql *db, const char *root, oa_arena *arena)
{
    return read_id(
        sql_first(db, "SELECT id FROM change_undos JOIN changes USING (id) WHERE root = ? ORDER BY turn DESC LIMIT 1",
                  root),
        arena);
}

oa_str change_store_latest_staged(sql *db, oa_str session, oa_str path, const char *root, oa_arena *arena)
{
    return read_id(sql_first(db,
                             "SELECT id FROM changes WHERE session = ? AND state IN ('staged', 'applying')"
                             " AND path = ? AND root = ? ORDER BY seq DESC LIMIT 1",
                             session, path, root),
                   arena);
}

oa_str change_store_earlier_staged(sql *db, const change_record *change, oa_arena *arena)
{
    return read_id(sql_first(db,
                             "SELECT id FROM changes WHERE session = ? AND state = 'staged' AND path = ? AND seq < ?"
                             " ORDER BY seq LIMIT 1",
                             change->session, change->path, journal_id_number(change->outcome.id, 'p')),
                   arena);
}

pending_path_list change_store_staged_paths(sql *db, oa_str session, const char *root, oa_arena *arena)
{
    /* Beside max(), SQLite takes the other columns from the row that has the maximum. */
    sql_row *row = sql_query(db,
                             "SELECT path, after IS NULL, max(seq) FROM changes JOIN change_images USING (id)"
                             " WHERE session = ? AND state IN ('staged', 'applying') AND root = ? GROUP BY path",
                             session, root);
    pending_path_list paths = {0};
    while (sql_next(row))
        OA_APPEND(arena, &paths, {.path = sql_text(row, 0, arena), .removed = sql_int(row, 1) != 0});
    return paths;
}

void change_store_extend(sql *db, oa_str subject, int64_t expires_at)
{
    sql_run(db, "UPDATE changes SET expires_at = ? WHERE state = 'staged' AND (id = ? OR session = ?)", expires_at,
            subject, subject);
}
