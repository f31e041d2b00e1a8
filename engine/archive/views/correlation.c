/* The view `correlation`: the commits that a session probably led to, and what else it names. */
#include "engine/archive/views/view.h"
#include "engine/base/timestamp.h"
#include "engine/observe/git/history.h"

#define USUAL_MARGIN_HOURS 2
#define USUAL_THRESHOLD 0.3
#define MAX_COMMITS 500
#define MAX_FILES 1000
#define SHORT_SHA 8

/* A commit that was only made at the time falls below the usual threshold, and one shared file lifts it above. */
#define TIME_CONFIDENCE 0.1
#define OVERLAP_CONFIDENCE 0.4
#define FULL_OVERLAP_CONFIDENCE 0.9

typedef struct inquiry {
    view *view;
    browse_correlation found;
    oa_str_list claimed;     /* by the session, as abbreviated ids */
    oa_str_list unconfirmed; /* the same, each absent once it has been seen */
} inquiry;

/* The session may have worked in another checkout, so only the end of its paths counts. */
static bool was_touched(oa_str_list paths, oa_str in_repository)
{
    for (size_t i = 0; i < paths.count; i++) {
        oa_str path = paths.items[i];
        size_t start = path.len - in_repository.len;
        if (path.len >= in_repository.len && oa_str_equal(oa_str_slice(path, start, path.len), in_repository) &&
            (start == 0 || path.ptr[start - 1] == '/'))
            return true;
    }
    return false;
}

static bool was_claimed(inquiry *self, oa_str sha)
{
    bool claimed = false;
    for (size_t i = 0; i < self->claimed.count; i++) {
        if (!oa_str_starts_with(sha, self->claimed.items[i].ptr))
            continue;
        self->unconfirmed.items[i] = (oa_str){0};
        claimed = true;
    }
    return claimed;
}

static bool weigh_commit(void *context, const history_commit *commit)
{
    inquiry *self = context;
    oa_arena *arena = self->view->arena;
    oa_opt_number threshold = self->view->request->confidence_threshold;
    browse_commit weighed = {
        .commit_sha = oa_str_copy(arena, commit->sha),
        .subject = oa_str_copy(arena, commit->subject),
        .committed_at = timestamp_format(commit->committed_at, arena),
        .detection_method = BROWSE_COMMIT_DETECTION_METHOD_TIME_WINDOW,
        .confidence = TIME_CONFIDENCE,
    };
    weighed.short_sha = oa_str_slice(weighed.commit_sha, 0, SHORT_SHA);
    for (size_t i = 0; i < commit->count; i++)
        weighed.file_overlap_count += was_touched(self->found.file_paths, commit->items[i].path);
    if (was_claimed(self, commit->sha)) {
        weighed.detection_method = BROWSE_COMMIT_DETECTION_METHOD_EXPLICIT_REF;
        weighed.confidence = 1;
    } else if (weighed.file_overlap_count > 0) {
        double share = (double)weighed.file_overlap_count / (double)commit->count;
        weighed.detection_method = BROWSE_COMMIT_DETECTION_METHOD_FILE_OVERLAP;
        weighed.confidence = OVERLAP_CONFIDENCE + (FULL_OVERLAP_CONFIDENCE - OVERLAP_CONFIDENCE) * share;
    }
    if (weighed.confidence >= (threshold.set ? threshold.value : USUAL_THRESHOLD)) {
        OA_APPEND(arena, &self->found.commits, weighed);
        view_cite(self->view, &self->view->envelope->evidence_refs, "commit", weighed.commit_sha);
    }
    return true;
}

static bool read_commits(inquiry *self, int64_t start, int64_t end, oa_error *error)
{
    oa_arena *arena = self->view->arena;
    oa_str folder =
        self->view->request->repo_path.len ? self->view->request->repo_path : self->view->session.cwd_display;
    if (!oa_str_starts_with(folder, "/") || oa_str_has_nul(folder))
        return oa_fail(error, OA_ERROR_INVALID, "repo_path must give the repository's absolute path");
    history repository = {.path = oa_str_copy(arena, folder).ptr, .arena = arena};
    oa_str_list lineages;
    if (!history_find_top(&repository, &self->found.repo, error))
        return false;
    repository.path = oa_str_copy(arena, self->found.repo).ptr;
    if (!history_list_between(&repository, start, end, MAX_COMMITS, &lineages, error) ||
        (lineages.count > 0 && !history_read(&repository, lineages, weigh_commit, self, error)))
        return false;
    for (size_t i = 0; i < self->unconfirmed.count; i++)
        if (self->unconfirmed.items[i].ptr)
            OA_APPEND(arena, &self->found.disagreements,
                      oa_str_format(arena, "the session made the commit %s, which no branch has in the window",
                                    self->unconfirmed.items[i].ptr));
    if (lineages.count == MAX_COMMITS)
        OA_APPEND(arena, &self->view->envelope->caveats, OA_STR("only the window's last 500 commits were weighed"));
    return true;
}

static bool read_window(inquiry *self, oa_error *error)
{
    view *shown = self->view;
    int64_t margin = view_hours(shown->request->since_hours, USUAL_MARGIN_HOURS);
    sql_row *row = sql_first(shown->db,
                             "SELECT max(0, created_at - ?1), updated_at + ?1 FROM sessions WHERE id = ?2"
                             " AND created_at NOT NULL AND updated_at NOT NULL",
                             margin, shown->name.id);
    if (!row)
        return oa_fail(error, OA_ERROR_INVALID, "the session has no times");
    self->found.window_start = names_time(row, 0, shown->arena);
    self->found.window_end = names_time(row, 1, shown->arena);
    return read_commits(self, sql_int(row, 0), sql_int(row, 1), error);
}

const oa_json *view_correlation(view *self)
{
    inquiry asked = {.view = self, .found.session_id = self->name.public_id, .claimed = mentions_find_commits(self)};
    browse_correlation *found = &asked.found;
    for (size_t i = 0; i < asked.claimed.count; i++)
        OA_APPEND(self->arena, &asked.unconfirmed, asked.claimed.items[i]);
    sql_row *paths = sql_query(self->db,
                               "SELECT DISTINCT path FROM actions WHERE id BETWEEN ? AND ? AND path NOT NULL"
                               " AND kind IN ('file_read', 'file_write', 'file_edit') ORDER BY path LIMIT ?",
                               ARCHIVE_FIRST_ID(self->name.id), ARCHIVE_LAST_ID(self->name.id), MAX_FILES);
    found->file_paths = session_texts(paths, self->arena);
    for (size_t i = 0; i < found->file_paths.count; i++)
        view_cite(self, &found->file_refs, "file", found->file_paths.items[i]);
    self->envelope->object_refs = found->file_refs;
    mentions_find(self, &found->issue_refs, &found->pr_refs);

    oa_error error;
    if (!read_window(&asked, &error))
        OA_APPEND(self->arena, &self->envelope->caveats,
                  oa_str_format(self->arena, "no commits were read: %s", error.message));
    return browse_correlation_to_json(found, self->arena);
}
