/* One request of find.h under way, as the files of this folder see it. A failure sticks to `db`. */
#ifndef ENGINE_ARCHIVE_FIND_HUNT_H
#define ENGINE_ARCHIVE_FIND_HUNT_H

#include "engine/archive/find/find.h"

typedef enum hunt_lane {
    LANE_AUTO, /* once it is planned: there is nothing to rank by, so the newest come first */
    LANE_DIALOGUE,
    LANE_ACTIONS,
    LANE_HYBRID,
    LANE_SEMANTIC,
} hunt_lane;

/* What the hybrid lane fuses. */
typedef enum hunt_source {
    SOURCE_TEXT,
    SOURCE_ACTION,
    SOURCE_VECTOR,
    SOURCE_COUNT,
} hunt_source;

typedef struct hit {
    int64_t session;
    int64_t block; /* 0 for the session as a whole */
    double score;
    int32_t ranks[SOURCE_COUNT]; /* from 1; 0 where a source lacks the session */
    int32_t is_capped;           /* nearer sessions filled the vector source. No padding, since hits are hashed */
} hit;

typedef struct hit_list {
    OA_LIST_OF(hit);
} hit_list;

typedef struct hunt {
    const find_request *request;
    oa_arena *arena;
    sql *db;
    query query;
    hunt_lane lane;
    oa_str hash;             /* of all that decides the order */
    oa_str expression;       /* the terms, for FTS5; absent without any */
    query_term_list phrases; /* of the expression, in its order */
    sql_draft condition;     /* on a session `s`, whether or not it is a child */

    browse_cursor from; /* where the page starts; a first page has only `rank` and `now` */
    browse_cursor next;

    hit_list page;
    hit_list ranking; /* all of a ranking of sessions that is yet to be pinned */
    bool has_more;
    bool is_capped;
    int64_t total;           /* of sessions */
    int64_t hidden_children; /* that would have counted */
} hunt;

/* plan.c */

/* Parses the request, and starts a transaction. After true, the caller calls hunt_end(). */
bool hunt_begin(hunt *self, const find_request *request, oa_arena *arena, query_error *error);
bool hunt_end(hunt *self, query_error *error);

const char *hunt_lane_name(hunt_lane lane);
int64_t hunt_limit(const hunt *self);

/* Those of the sessions that pass the filters, in the order of their ids. NULL stands for every session. */
browse_ids hunt_admit(hunt *self, const browse_ids *sessions);
bool hunt_ids_contain(browse_ids sorted, int64_t id);
int hunt_compare_ids(const void *a, const void *b);

/* cursor.c */

bool cursor_read(hunt *self, query_error *error);

/* Pins the ranking first, if there is one. It writes, so it comes after hunt_end(). */
bool cursor_write(hunt *self, oa_str *text, oa_error *error);

/* The ranking that `from` pinned. */
bool cursor_read_pin(hunt *self, hit_list *ranking, query_error *error);

/* words.c */

/* The sessions that have a match, in a tool's call or result if `tools_only`. */
browse_ids words_find_sessions(hunt *self, oa_str expression, bool tools_only);

/* The dialogue and actions lanes. */
void words_rank_blocks(hunt *self);

/* Each of the sessions that has a match, with its best block, best first. */
hit_list words_rank_sessions(hunt *self, browse_ids sessions, bool tools_only);

/* By score, lowest first, and then by id. */
int hit_compare(const void *a, const void *b);

typedef struct words_excerpt {
    oa_str snippet;
    oa_str_list terms; /* that the block has */
} words_excerpt;

/* One for each hit of the page. It is empty where the block has no match. */
words_excerpt *words_excerpts(hunt *self);

/* ranking.c */

/* Every session of the other lanes, in order. */
hit_list ranking_of_sessions(hunt *self);
double ranking_share(int32_t rank);

/* hits.c */

search_session_search_hit_payload_list hits_describe(hunt *self);

/* diagnose.c */

oa_str_list diagnose_filters(const hunt *self);

/* NULL unless nothing was found. */
search_query_miss_diagnostics_payload *diagnose_miss(hunt *self);
search_route_readiness_payload *diagnose_route(hunt *self);

#endif
