/* The view `neighbors`: the sessions of the same lineage, and those near in time, weighed by what they share. */
#include "engine/archive/views/view.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define USUAL_NEIGHBORS 10
#define USUAL_WINDOW_HOURS 24
#define MAX_CANDIDATES 2000

#define LINEAGE_WEIGHT 4.0
#define TITLE_WEIGHT 2.0
#define REPO_WEIGHT 1.5
#define FILE_WEIGHT 0.5
#define MAX_FILES_WEIGHT 3.0

typedef struct candidate {
    int64_t id;
    browse_neighbor neighbor;
} candidate;

static void add_reason(view *self, browse_neighbor *neighbor, browse_reason reason)
{
    OA_APPEND(self->arena, &neighbor->reasons, reason);
    neighbor->score += reason.weight;
}

static void weigh_files(view *self, candidate *other)
{
    sql_row *row = sql_first(self->db,
                             "SELECT count(*), min(path) FROM (SELECT path FROM actions WHERE id BETWEEN ? AND ?"
                             " INTERSECT SELECT path FROM actions WHERE id BETWEEN ? AND ?) WHERE path NOT NULL",
                             ARCHIVE_FIRST_ID(self->name.id), ARCHIVE_LAST_ID(self->name.id),
                             ARCHIVE_FIRST_ID(other->id), ARCHIVE_LAST_ID(other->id));
    int64_t shared = row ? sql_int(row, 0) : 0;
    if (shared > 0)
        add_reason(self, &other->neighbor,
                   (browse_reason){BROWSE_REASON_KIND_SHARED_FILES,
                                   oa_str_format(self->arena, "both touched %" PRId64 " of the same files", shared),
                                   sql_text(row, 1, self->arena),
                                   fmin(FILE_WEIGHT * (double)shared, MAX_FILES_WEIGHT)});
}

static candidate weigh(view *self, sql_row *row, int64_t window)
{
    candidate other = {.id = sql_int(row, 0), .neighbor.source_session_id = self->name.public_id};
    browse_neighbor *neighbor = &other.neighbor;
    oa_opt_int gap = sql_opt_int(row, 1);
    if (sql_opt_int(row, 2).set)
        add_reason(self, neighbor,
                   (browse_reason){BROWSE_REASON_KIND_LINEAGE, OA_STR("they descend from one session"),
                                   sql_text(row, 2, self->arena), LINEAGE_WEIGHT});
    if (sql_int(row, 3))
        add_reason(self, neighbor,
                   (browse_reason){BROWSE_REASON_KIND_SAME_TITLE, OA_STR("they have one title"), self->session.title,
                                   TITLE_WEIGHT});
    if (sql_int(row, 4))
        add_reason(self, neighbor,
                   (browse_reason){BROWSE_REASON_KIND_SAME_REPO, OA_STR("they worked in one repository"),
                                   self->session.repo, REPO_WEIGHT});
    weigh_files(self, &other);
    if (gap.set && gap.value <= window)
        add_reason(self, neighbor,
                   (browse_reason){BROWSE_REASON_KIND_NEARBY_TIME,
                                   oa_str_format(self->arena, "%" PRId64 " minutes apart", gap.value / MS_PER_MINUTE),
                                   names_time(row, 5, self->arena), 1 - 0.5 * (double)gap.value / (double)window});
    return other;
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *first = a;
    const candidate *second = b;
    if (first->neighbor.score != second->neighbor.score)
        return first->neighbor.score > second->neighbor.score ? -1 : 1;
    return first->id < second->id ? -1 : 1;
}

const oa_json *view_neighbors(view *self)
{
    int64_t window = view_hours(self->request->window_hours, USUAL_WINDOW_HOURS);
    struct {
        OA_LIST_OF(candidate);
    } candidates = {0};
    sql_row *row = sql_query(self->db,
                             "SELECT o.id, max(0, o.created_at - s.updated_at, s.created_at - o.updated_at) AS gap,"
                             " iif(o.root = s.root, r.public_id, NULL) AS kin, o.title = s.title, o.repo = s.repo,"
                             " o.updated_at FROM sessions s JOIN sessions r ON r.id = s.root, sessions o"
                             " WHERE s.id = ? AND o.id <> s.id AND (kin NOT NULL OR (gap <= ? AND o.parent IS NULL))"
                             " ORDER BY kin IS NULL, gap LIMIT ?",
                             self->name.id, window, MAX_CANDIDATES);
    while (sql_next(row))
        OA_APPEND(self->arena, &candidates, weigh(self, row, window));
    if (candidates.count > 1)
        qsort(candidates.items, candidates.count, sizeof(candidate), compare_candidates);

    browse_neighbors found = {0};
    for (size_t i = 0; i < candidates.count && (int64_t)i < view_count(self->request->limit, USUAL_NEIGHBORS); i++) {
        browse_neighbor neighbor = candidates.items[i].neighbor;
        neighbor.rank = (int64_t)i + 1;
        neighbor.session = session_read(self->db, candidates.items[i].id, self->arena);
        view_cite(self, &self->envelope->evidence_refs, "session", neighbor.session.id);
        OA_APPEND(self->arena, &found.neighbors, neighbor);
    }
    return browse_neighbors_to_json(&found, self->arena);
}
