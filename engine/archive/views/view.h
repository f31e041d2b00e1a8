/* One view that is being built, as the files of this folder see it. A failure sticks to `db`. */
#ifndef ENGINE_ARCHIVE_VIEWS_VIEW_H
#define ENGINE_ARCHIVE_VIEWS_VIEW_H

#include "engine/archive/read/session.h"
#include "engine/archive/views/views.h"

typedef struct view {
    const view_request *request;
    sql *db;
    oa_arena *arena;
    int64_t now;
    session_name name;
    browse_session session;
    search_session_read_view_envelope *envelope; /* for its references and caveats */
} view;

/* A count that the request gave, or else `usual`; never more than 1000. */
int64_t view_count(int64_t asked, int64_t usual);

/* The same for hours, as milliseconds; never more than a century. */
int64_t view_hours(int64_t asked, int64_t usual);

void view_cite(view *self, oa_str_list *refs, const char *kind, oa_str id);

/* Each gives a payload. */
const oa_json *view_context(view *self);
const oa_json *view_context_image(view *self);
const oa_json *view_neighbors(view *self);
const oa_json *view_correlation(view *self);

/* The issues and pull requests that the dialogue names. */
void mentions_find(view *self, browse_forge_ref_list *issues, browse_forge_ref_list *pull_requests);

/* The abbreviated ids of the commits that git reported making. */
oa_str_list mentions_find_commits(view *self);

#endif
