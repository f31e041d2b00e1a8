#include "engine/archive/read/lineage.h"
#include "engine/archive/views/view.h"
#include "engine/base/timestamp.h"

#define USUAL_RELATED 5
#define MAX_NOTES 50

static browse_session_list find_related(view *self)
{
    browse_session_list related = {0};
    sql_row *row = sql_query(self->db,
                             "SELECT o.id FROM sessions s, sessions o WHERE s.id = ? AND o.root <> s.root"
                             " AND o.parent IS NULL AND (o.repo = s.repo OR o.cwd = s.cwd)"
                             " ORDER BY o.sort_at DESC, o.id DESC LIMIT ?",
                             self->name.id, view_count(self->request->related_limit, USUAL_RELATED));
    while (sql_next(row)) {
        OA_APPEND(self->arena, &related, session_read(self->db, sql_int(row, 0), self->arena));
        view_cite(self, &self->envelope->object_refs, "session", related.items[related.count - 1].id);
    }
    return related;
}

static void add_notes(view *self, oa_str session, browse_context *context)
{
    sql_row *row = sql_query(self->db,
                             "SELECT id, kind, target_ref, body FROM user.assertions WHERE session_id = ?"
                             " AND status IN ('active', 'accepted') AND body <> '' ORDER BY updated_at DESC LIMIT ?",
                             session, MAX_NOTES);
    while (sql_next(row)) {
        browse_note note = {
            .assertion_id = sql_text(row, 0, self->arena),
            .kind = sql_text(row, 1, self->arena),
            .target_ref = sql_text(row, 2, self->arena),
            .text = sql_text(row, 3, self->arena),
        };
        browse_note_list *notes = oa_str_is(note.kind, "blocker") ? &context->open_issues : &context->blackboard_notes;
        OA_APPEND(self->arena, notes, note);
        view_cite(self, &self->envelope->evidence_refs, "assertion", note.assertion_id);
    }
}

const oa_json *view_context(view *self)
{
    sql_row *row = sql_first(self->db, "SELECT git_commit FROM sessions WHERE id = ?", self->name.id);
    browse_context context = {
        .injected_at = timestamp_format(self->now, self->arena),
        .session_lineage = lineage_chain(self->db, self->name, self->arena),
        .recent_related_sessions = find_related(self),
        .project_state = {.repo = self->session.repo,
                          .branch = self->session.git_branch,
                          .commit = row ? sql_text(row, 0, self->arena) : (oa_str){0},
                          .cwd = self->session.cwd_display},
    };
    for (size_t i = context.session_lineage.chain_ids.count; i-- > 0;)
        add_notes(self, context.session_lineage.chain_ids.items[i], &context);
    for (size_t i = 0; i < context.recent_related_sessions.count; i++)
        add_notes(self, context.recent_related_sessions.items[i].id, &context);
    return browse_context_to_json(&context, self->arena);
}
