/* Keeps a session's totals, by adding what is new since they were last brought up to date. */
#include "engine/archive/import/internal.h"

static void add_sums(sql *db, int64_t session, int64_t first_message, bool keeps)
{
    sql_run(db,
            "UPDATE sessions SET (messages, words, user_messages, user_words, authored_user_messages,"
            "  authored_user_words, assistant_messages, assistant_words, system_messages, tool_messages,"
            "  tool_use_messages, thinking_messages, paste_messages, blocks) = (SELECT"
            " ?3 * messages + count(*), ?3 * sessions.words + total(m.words),"
            " ?3 * user_messages + total(role = 'user'), ?3 * user_words + total(m.words * (role = 'user')),"
            " ?3 * authored_user_messages + total(material_origin = 'human_authored'),"
            " ?3 * authored_user_words + total(m.words * (material_origin = 'human_authored')),"
            " ?3 * assistant_messages + total(role = 'assistant'),"
            " ?3 * assistant_words + total(m.words * (role = 'assistant')),"
            " ?3 * system_messages + total(role = 'system'), ?3 * tool_messages + total(role = 'tool'),"
            " ?3 * tool_use_messages + total(has_tool_use), ?3 * thinking_messages + total(has_thinking),"
            " ?3 * paste_messages + total(has_paste), ?3 * blocks + total(last_block - first_block + 1)"
            " FROM messages m WHERE m.id BETWEEN ?2 AND (?1 << 20) + 1048575) WHERE id = ?1",
            session, first_message, keeps);
}

static void add_counts(sql *db, int64_t session, int64_t first_message, int64_t first_block)
{
    sql_run(db,
            "WITH m AS MATERIALIZED (SELECT role, type, model, count(*) AS n FROM messages"
            "   WHERE id BETWEEN ?2 AND ?4 GROUP BY 1, 2, 3),"
            " a AS MATERIALIZED (SELECT lower(tool) AS tool, coalesce(kind, 'other') AS kind, count(*) AS n"
            "   FROM actions WHERE id BETWEEN ?3 AND ?4 GROUP BY 1, 2)"
            " INSERT INTO session_counts (session, family, value, count)"
            " SELECT ?1, 'role', role, n FROM m"
            " UNION ALL SELECT ?1, 'message_type', type, n FROM m"
            " UNION ALL SELECT ?1, 'model', model, n FROM m WHERE model IS NOT NULL"
            " UNION ALL SELECT ?1, 'tool', tool, n FROM a"
            " UNION ALL SELECT ?1, 'action', kind, n FROM a"
            " UNION ALL SELECT ?1, 'block_type', type, count(*) FROM blocks WHERE id BETWEEN ?3 AND ?4 GROUP BY type"
            " ON CONFLICT DO UPDATE SET count = count + excluded.count",
            session, first_message, first_block, ARCHIVE_LAST_ID(session));
}

void totals_update(transcript *self)
{
    sql *db = self->batch->db;
    bool keeps = self->uncounted_message > ARCHIVE_FIRST_ID(self->id);
    if (!keeps)
        sql_run(db, "DELETE FROM session_counts WHERE session = ?", self->id);
    add_sums(db, self->id, self->uncounted_message, keeps);
    add_counts(db, self->id, self->uncounted_message, keeps ? self->uncounted_block : ARCHIVE_FIRST_ID(self->id));
    self->uncounted_message = self->next_message;
    self->uncounted_block = self->next_block;
}
