/* The six views of a session. */
#ifndef ENGINE_ARCHIVE_VIEWS_VIEWS_H
#define ENGINE_ARCHIVE_VIEWS_VIEWS_H

#include "browse_types.h"
#include "engine/archive/archive.h"
#include "search_operations.h"

/* The parameters of readSessionView. Zero is the default for each. */
typedef struct view_request {
    oa_str session;
    search_read_session_view_view view;
    int64_t limit;
    int64_t offset;
    int64_t related_limit;
    bool leaves_out_messages;
    oa_opt_int max_tokens;
    bool shows_paths;
    int64_t window_hours;
    oa_opt_number confidence_threshold;
    oa_str repo_path;
    int64_t since_hours;
} view_request;

bool views_read(archive *store, const view_request *request, oa_arena *arena,
                search_session_read_view_envelope *envelope, oa_error *error);

browse_view_profiles views_profiles(oa_arena *arena);

#endif
