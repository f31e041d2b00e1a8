/* archive-user.db. It names sessions and messages by their public ids, which outlive any import or rebuild. */
#include "engine/archive/internal.h"

static const char *const steps[] = {
    /*
     * Whatever the user keeps is an assertion. A mark's or tag's name is its `key`, and a note's text its `body`. A
     * saved view, recall pack or workspace has its name in `key` and the rest in `value`.
     */
    "CREATE TABLE assertions ("
    "    place INTEGER PRIMARY KEY AUTOINCREMENT,"
    "    id TEXT NOT NULL UNIQUE,"
    "    kind TEXT NOT NULL,"
    "    target_ref TEXT NOT NULL,"
    "    session_id TEXT," /* that holds the target, if one does */
    "    message_id TEXT,"
    "    scope_ref TEXT,"
    "    key TEXT,"
    "    body TEXT,"
    "    value TEXT," /* JSON, like the two lists */
    "    evidence_refs TEXT NOT NULL,"
    "    supersedes TEXT NOT NULL,"
    "    author_ref TEXT NOT NULL,"
    "    author_kind TEXT GENERATED ALWAYS AS (substr(author_ref, 1, instr(author_ref, ':') - 1)),"
    "    status TEXT NOT NULL,"
    "    visibility TEXT NOT NULL,"
    "    confidence REAL,"
    "    inject INTEGER NOT NULL,"
    "    context_policy TEXT GENERATED ALWAYS AS (json_object('inject', json(iif(inject, 'true', 'false')))),"
    "    created_at INTEGER NOT NULL,"
    "    updated_at INTEGER NOT NULL"
    ") STRICT;"
    "CREATE INDEX assertions_by_session ON assertions (session_id, kind);"
    "CREATE INDEX assertions_by_kind ON assertions (kind, updated_at);"
    "CREATE VIEW session_tags AS SELECT session_id, key AS tag FROM assertions WHERE kind = 'tag';",
};

bool archive_prepare_user_tables(archive *self, oa_error *error)
{
    return archive_migrate(self, ARCHIVE_USER, "user", steps, OA_COUNT(steps), error);
}
