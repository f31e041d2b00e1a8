/* Runs a query for units, a page at a time. */
#ifndef ENGINE_ARCHIVE_QUERY_UNITS_H
#define ENGINE_ARCHIVE_QUERY_UNITS_H

#include "engine/archive/archive.h"
#include "engine/archive/query/query.h"
#include "units_types.h"

#define UNITS_MAX_LIMIT 1000
#define UNITS_CONTINUATION_MS MS_PER_HOUR

/* A page ends early once its texts are this long. */
#define UNITS_MAX_PAGE_BYTES ((size_t)8 << 20)

typedef struct units_request {
    oa_str continuation; /* if it is present, the next four are not read */
    oa_str expression;
    units_filter_list filters; /* for query_add_filter() */
    int64_t limit;             /* from 1; a greater one than UNITS_MAX_LIMIT is that */
    int64_t offset;

    query_find_near *find_near; /* as in a query_context */
    void *near_context;
} units_request;

/* A continuation goes stale with any change to the archive, since its offset would then repeat or skip rows. */
bool units_query(archive *store, const units_request *request, oa_arena *arena, search_query_units_reply *out,
                 query_error *error);

/* Takes a page, which lives until it returns. False ends the walk. */
typedef bool units_visitor(void *context, const search_query_units_reply *page, oa_arena *arena);

/* Every page from the request's on, all from one moment of the archive and one pass over it, with no deadline. */
bool units_walk(archive *store, const units_request *request, units_visitor *visit, void *context, oa_arena *arena,
                query_error *error);

#endif
