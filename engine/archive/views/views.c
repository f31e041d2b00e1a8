#include "engine/archive/query/query.h"
#include "engine/archive/read/messages.h"
#include "engine/archive/views/view.h"

#define MAX_COUNT 1000
#define MAX_HOURS (INT64_C(100) * 365 * 24)

int64_t view_count(int64_t asked, int64_t usual)
{
    return asked <= 0 ? usual : asked < MAX_COUNT ? asked : MAX_COUNT;
}

int64_t view_hours(int64_t asked, int64_t usual)
{
    return MS_PER_HOUR * (asked <= 0 ? usual : asked < MAX_HOURS ? asked : MAX_HOURS);
}

void view_cite(view *self, oa_str_list *refs, const char *kind, oa_str id)
{
    OA_APPEND(self->arena, refs, oa_str_format(self->arena, "%s:%.*s", kind, OA_STR_ARG(id)));
}

static const oa_json *view_messages(view *self)
{
    int64_t limit = view_count(self->request->limit, MESSAGES_DEFAULT_LIMIT);
    browse_message_page page = messages_page(self->db, self->name, self->request->offset, limit, self->arena);
    if (!page.lineage_complete)
        OA_APPEND(self->arena, &self->envelope->caveats, OA_STR("an ancestor of this session is not in the archive"));
    return browse_message_page_to_json(&page, self->arena);
}

static const oa_json *view_raw(view *self)
{
    browse_raw raw = session_raw(self->db, self->name.id, self->arena);
    for (size_t i = 0; i < raw.raw_artifacts.count; i++)
        view_cite(self, &self->envelope->evidence_refs, "raw", raw.raw_artifacts.items[i].raw_id);
    return browse_raw_to_json(&raw, self->arena);
}

typedef struct profile {
    const char *purpose;
    const char *lossiness;
    const char *evidence_policy;
    const char *privacy_policy;
    const char *options; /* with spaces between */
    const oa_json *(*build)(view *self);
} profile;

static const profile profiles[] = {
    [SEARCH_READ_SESSION_VIEW_VIEW_MESSAGES] =
        {
            .purpose = "A page of the transcript.",
            .lossiness = "filtered",
            .evidence_policy = "optional",
            .privacy_policy = "Shows all that was said, and each tool's input and output, without redaction.",
            .options = "limit offset",
            .build = view_messages,
        },
    [SEARCH_READ_SESSION_VIEW_VIEW_RAW] =
        {
            .purpose = "The files that the session came from.",
            .lossiness = "raw",
            .evidence_policy = "required",
            .privacy_policy = "Shows paths on this machine, and none of the transcript.",
            .build = view_raw,
        },
    [SEARCH_READ_SESSION_VIEW_VIEW_CONTEXT] =
        {
            .purpose = "What to know before going on with the work: lineage, related sessions and notes.",
            .lossiness = "derived",
            .evidence_policy = "optional",
            .privacy_policy = "Shows titles, paths and the user's notes, of related sessions too.",
            .options = "related_limit",
            .build = view_context,
        },
    [SEARCH_READ_SESSION_VIEW_VIEW_CONTEXT_IMAGE] =
        {
            .purpose = "The end of the dialogue as Markdown, cut to fit a prompt.",
            .lossiness = "summarized",
            .evidence_policy = "optional",
            .privacy_policy =
                "Shows excerpts of the dialogue. The working folder and the source are hidden unless asked for.",
            .options = "include_messages max_tokens no_redact",
            .build = view_context_image,
        },
    [SEARCH_READ_SESSION_VIEW_VIEW_NEIGHBORS] =
        {
            .purpose = "The sessions that are most likely part of the same work, with the reasons.",
            .lossiness = "derived",
            .evidence_policy = "required",
            .privacy_policy = "Shows the titles and paths of other sessions.",
            .options = "limit window_hours",
            .build = view_neighbors,
        },
    [SEARCH_READ_SESSION_VIEW_VIEW_CORRELATION] =
        {
            .purpose = "The commits, issues, pull requests and files that the session bears on.",
            .lossiness = "derived",
            .evidence_policy = "required",
            .privacy_policy = "Reads a local repository's history, and shows its commits. It calls no server.",
            .options = "confidence_threshold repo_path since_hours",
            .build = view_correlation,
        },
};

browse_view_profiles views_profiles(oa_arena *arena)
{
    browse_view_profiles all = {0};
    for (search_read_session_view_view id = 1; id < OA_COUNT(profiles); id++, all.total++) {
        browse_view_profile described = {
            .view_id = search_read_session_view_view_name(id),
            .purpose = oa_cstr(profiles[id].purpose),
            .lossiness = oa_cstr(profiles[id].lossiness),
            .evidence_policy = oa_cstr(profiles[id].evidence_policy),
            .privacy_policy = oa_cstr(profiles[id].privacy_policy),
        };
        OA_APPEND(arena, &described.formats, OA_STR("json"));
        for (oa_str rest = oa_cstr(profiles[id].options), option; oa_str_split(&rest, ' ', &option);)
            OA_APPEND(arena, &described.options, option);
        OA_APPEND(arena, &all.read_views, described);
    }
    return all;
}

static void build(view *self)
{
    const profile *known = &profiles[self->request->view];
    self->session = session_read(self->db, self->name.id, self->arena);
    *self->envelope = (search_session_read_view_envelope){
        .session_id = self->name.public_id,
        .view = search_read_session_view_view_name(self->request->view),
        .format = OA_STR("json"),
        .lossiness = oa_cstr(known->lossiness),
        .evidence_policy = oa_cstr(known->evidence_policy),
        .privacy_policy = oa_cstr(known->privacy_policy),
        .actions = OA_NEW(self->arena, search_session_read_view_envelope_actions),
    };
    self->envelope->actions->extra = session_reader_actions(self->arena);
    view_cite(self, &self->envelope->target_refs, "session", self->name.public_id);
    self->envelope->payload = known->build(self);
}

bool views_read(archive *store, const view_request *request, oa_arena *arena,
                search_session_read_view_envelope *envelope, oa_error *error)
{
    view self = {
        .request = request,
        .db = archive_read(store),
        .arena = arena,
        .now = clock_now(archive_clock(store)),
        .envelope = envelope,
    };
    sql_set_deadline(self.db, QUERY_DEADLINE_MS);
    if (names_find_session(self.db, request->session, arena, &self.name))
        build(&self);
    return archive_end(store, self.db, error);
}
