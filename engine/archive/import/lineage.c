/* Ties sessions to their parents, whichever is imported first. */
#include "engine/archive/import/internal.h"

/* A session without a parent is a root, so a parent under that root would close a circle. */
static void attach(sql *db, int64_t child)
{
    sql_row *row = sql_first(db,
                             "SELECT p.id, p.root FROM sessions c JOIN sessions p ON p.public_id = c.parent_public_id"
                             " WHERE c.id = ? AND c.parent IS NULL AND p.root <> c.id",
                             child);
    if (!row)
        return;
    int64_t parent = sql_int(row, 0), root = sql_int(row, 1);
    sql_run(db, "UPDATE sessions SET parent = ? WHERE id = ?", parent, child);
    sql_run(db, "UPDATE sessions SET root = ? WHERE root = ?", root, child);
}

/* A call that starts a subagent, and whose result has not named it: an interrupted call has no result. */
#define UNLINKED "actions.kind = 'subagent' AND actions.child_public_id IS NULL"

/* Whether that call started `c`. A subagent's own subagents are filed under its parent. */
#define STARTED                                                                                                   \
    "c.branch_type = 'subagent' AND c.reader_state ->> 'parent_call' = actions.call_id AND c.parent_public_id = " \
    "(SELECT iif(branch_type = 'subagent', parent_public_id, public_id) FROM sessions WHERE id = actions.session)"

void lineage_link_calls(const transcript *self)
{
    sql *db = self->batch->db;
    sql_run(db,
            "UPDATE actions SET child_public_id = (SELECT c.public_id FROM sessions c WHERE " STARTED ")"
            " WHERE " UNLINKED " AND id BETWEEN ? AND ?",
            ARCHIVE_FIRST_ID(self->id), ARCHIVE_LAST_ID(self->id));
    if (self->state.parent_call.ptr)
        sql_run(db,
                "UPDATE actions SET child_public_id = c.public_id FROM sessions c"
                " WHERE c.id = ? AND " UNLINKED " AND actions.call_id = ? AND " STARTED,
                self->id, self->state.parent_call);
}

void lineage_link(sql *db, int64_t session)
{
    attach(db, session);
    sql_row *orphan = sql_query(db,
                                "SELECT c.id FROM sessions p JOIN sessions c ON c.parent_public_id = p.public_id"
                                " WHERE p.id = ? AND c.parent IS NULL",
                                session);
    while (sql_next(orphan))
        attach(db, sql_int(orphan, 0));
}

void lineage_release(sql *db, int64_t session)
{
    sql_run(db,
            "WITH RECURSIVE below (id, public_id, root) AS ("
            "  SELECT id, public_id, NULL FROM sessions WHERE id = ?1"
            "  UNION SELECT c.id, c.public_id, coalesce(b.root, c.id) FROM below b"
            "  JOIN sessions c ON c.parent_public_id = b.public_id AND c.parent = b.id)"
            " UPDATE sessions SET root = below.root, parent = nullif(parent, ?1) FROM below"
            " WHERE sessions.id = below.id AND below.id <> ?1",
            session);
}
