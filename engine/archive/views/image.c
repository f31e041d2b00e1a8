/* The view `context-image`: a session's summary, and as much of the end of its dialogue as a budget allows. */
#include "engine/archive/views/view.h"

#include <inttypes.h>

#define MAX_MESSAGES 24
#define MAX_CHARACTERS 1800
#define BYTES_PER_TOKEN 4
#define HIDDEN_FOLDER "[cwd]"

static oa_str without_paths(const view *self, oa_str text)
{
    oa_str folder = self->session.cwd_display;
    if (self->request->shows_paths || folder.len <= 1)
        return text;
    oa_buf hidden = {.arena = self->arena};
    for (const char *at; (at = memmem(text.ptr, text.len, folder.ptr, folder.len));) {
        oa_buf_add_bytes(&hidden, text.ptr, (size_t)(at - text.ptr));
        oa_buf_puts(&hidden, HIDDEN_FOLDER);
        text = oa_str_slice(text, (size_t)(at - text.ptr) + folder.len, text.len);
    }
    oa_buf_add(&hidden, text);
    return oa_buf_str(&hidden);
}

static void add_fact(oa_buf *out, const char *name, oa_str value)
{
    if (value.len > 0)
        oa_buf_printf(out, "- %s: %.*s\n", name, OA_STR_ARG(value));
}

static browse_segment summary_of(view *self)
{
    const browse_session *session = &self->session;
    oa_buf facts = {.arena = self->arena};
    add_fact(&facts, "Session", session->id);
    add_fact(&facts, "Last active", session->updated_at);
    add_fact(&facts, "Messages", oa_str_format(self->arena, "%" PRId64, session->message_count));
    add_fact(&facts, "Repository", session->repo);
    add_fact(&facts, "Branch", session->git_branch);
    if (self->request->shows_paths) {
        browse_raw_artifact_list sources = session_raw(self->db, self->name.id, self->arena).raw_artifacts;
        add_fact(&facts, "Folder", session->cwd_display);
        for (size_t i = 0; i < sources.count; i++)
            add_fact(&facts, "Source", sources.items[i].source_path);
    }
    return (browse_segment){
        .segment_id = session->id,
        .kind = BROWSE_SEGMENT_KIND_SUMMARY,
        .title = without_paths(self, session->title),
        .markdown = oa_buf_str(&facts),
    };
}

static oa_str excerpt_of(const view *self, oa_str whole, bool *was_cut)
{
    oa_str text = without_paths(self, whole);
    if (oa_utf8_count(text) <= MAX_CHARACTERS)
        return text;
    size_t end = 0;
    for (size_t characters = 1; characters < MAX_CHARACTERS; characters++)
        end += oa_utf8_char_length(oa_str_slice(text, end, text.len));
    *was_cut = true;
    return oa_str_format(self->arena, "%.*s…", (int)end, text.ptr);
}

static bool fit(const view *self, browse_segment segment, browse_context_image *image)
{
    int64_t bytes = (int64_t)segment.markdown.len;
    segment.token_estimate = (bytes + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
    if (self->request->max_tokens.set &&
        image->token_estimate + segment.token_estimate > self->request->max_tokens.value)
        return false;
    image->token_estimate += segment.token_estimate;
    image->size_estimate += bytes;
    OA_APPEND(self->arena, &image->segments, segment);
    return true;
}

static void reverse_from(browse_segment_list segments, size_t first)
{
    for (size_t end = segments.count; first + 1 < end; first++, end--) {
        browse_segment swapped = segments.items[first];
        segments.items[first] = segments.items[end - 1];
        segments.items[end - 1] = swapped;
    }
}

/* From the last message back, so that the budget goes to the newest. */
static void add_dialogue(view *self, browse_context_image *image, int64_t *over_budget, int64_t *over_limit)
{
    sql_row *row = sql_query(self->db,
                             "SELECT ? || m.suffix, m.role, group_concat(b.text, char(10)) FROM messages m"
                             " JOIN blocks b ON b.id BETWEEN m.first_block AND m.last_block"
                             " WHERE m.id BETWEEN ? AND ? AND m.is_active AND m.type IN ('message', 'tool_use')"
                             " AND b.type = 'text' AND b.text <> '' GROUP BY m.id ORDER BY m.id DESC",
                             self->name.public_id, ARCHIVE_FIRST_ID(self->name.id), ARCHIVE_LAST_ID(self->name.id));
    size_t first = image->segments.count;
    bool was_cut = false;
    for (int taken = 0; taken < MAX_MESSAGES && sql_next(row); taken++) {
        browse_segment segment = {
            .segment_id = sql_text(row, 0, self->arena),
            .kind = BROWSE_SEGMENT_KIND_MESSAGE,
            .title = sql_text(row, 1, self->arena),
            .markdown = excerpt_of(self, sql_text(row, 2, self->arena), &was_cut),
        };
        if (*over_budget > 0 || !fit(self, segment, image))
            ++*over_budget;
        else
            view_cite(self, &self->envelope->evidence_refs, "message", segment.segment_id);
    }
    while (sql_next(row))
        ++*over_limit;
    reverse_from(image->segments, first);
    if (was_cut)
        OA_APPEND(self->arena, &image->caveats, OA_STR("long messages are cut short"));
}

const oa_json *view_context_image(view *self)
{
    browse_context_image image = {
        .spec = {.session_id = self->name.public_id,
                 .include_messages = !self->request->leaves_out_messages,
                 .max_tokens = self->request->max_tokens,
                 .redacted = !self->request->shows_paths},
        .projection_spec = {.max_messages = MAX_MESSAGES, .max_message_characters = MAX_CHARACTERS},
    };
    int64_t over_budget = !fit(self, summary_of(self), &image);
    int64_t over_limit = 0;
    if (image.spec.include_messages)
        add_dialogue(self, &image, &over_budget, &over_limit);
    if (over_budget > 0)
        OA_APPEND(self->arena, &image.omitted, (browse_omission){BROWSE_OMISSION_REASON_TOKEN_BUDGET, over_budget});
    if (over_limit > 0)
        OA_APPEND(self->arena, &image.omitted, (browse_omission){BROWSE_OMISSION_REASON_MESSAGE_LIMIT, over_limit});
    self->envelope->caveats = image.caveats;
    return browse_context_image_to_json(&image, self->arena);
}
