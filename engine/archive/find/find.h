/* Finding sessions: as a list, newest first, or as ranked hits. docs/archive.md describes the lanes. */
#ifndef ENGINE_ARCHIVE_FIND_FIND_H
#define ENGINE_ARCHIVE_FIND_FIND_H

#include "browse_types.h"
#include "engine/archive/find/semantic.h"

#define FIND_MAX_LIMIT 1000

/* One of query_filter_names(), with its value. */
typedef struct find_filter {
    oa_str name;
    oa_str value;
} find_filter;

typedef struct find_request {
    archive *archive;
    semantic *semantic; /* may be NULL */
    oa_str query;
    OA_LIST_OF(find_filter);
    oa_str lane;   /* absent for auto */
    int64_t limit; /* from 1 */
    int64_t offset;
    oa_str cursor; /* takes the place of `offset` */
} find_request;

/* Makes the tables that paging needs. */
bool find_migrate(archive *store, oa_error *error);

/* A list if the query is absent or blank, and otherwise hits. */
bool find_sessions(const find_request *request, oa_arena *arena, search_search_sessions_reply *reply,
                   query_error *error);

/* Counts the values of the sessions that the request finds, and of all that a list shows. */
bool find_facets(const find_request *request, bool every_family, oa_arena *arena, browse_facets *facets,
                 query_error *error);

#endif
