/*
 * Search by meaning. While the Host has an embedding model, a thread gives a vector to each block of dialogue, newest
 * session first. Any thread may search. Every function but semantic_open() takes NULL for "no model".
 */
#ifndef ENGINE_ARCHIVE_FIND_SEMANTIC_H
#define ENGINE_ARCHIVE_FIND_SEMANTIC_H

#include "browse_types.h"
#include "engine/archive/archive.h"
#include "engine/archive/query/query.h"

#define SEMANTIC_FIX \
    "searching by meaning needs embeddings: start the Host with --embedding-model or --upstream-embedding-model"

/* Every session is near to some degree, so only this many count as found. */
#define SEMANTIC_NEAREST 200

typedef struct semantic semantic;
struct model;

/* Both outlive it. Vectors that another model made are dropped. */
semantic *semantic_open(archive *store, struct model *embedder, oa_error *error);
void semantic_begin(semantic *self);

/* Interrupts the archive. */
void semantic_close(semantic *self);

bool semantic_is_enabled(const semantic *self);

/* How many sessions have changed since they were embedded. */
int64_t semantic_backlog(sql *db);

typedef struct nearness {
    int64_t session;
    int64_t block;   /* its nearest */
    double distance; /* 1 less the cosine */
} nearness;

typedef struct nearness_list {
    OA_LIST_OF(nearness);
} nearness_list;

/* Every embedded session but the seed's own, nearest first. A failure sticks to `db`. */
nearness_list semantic_rank(semantic *self, sql *db, query_seed seed, oa_arena *arena);

/* For a query_context, with the semantic as its `near_context`. */
query_find_near semantic_find_near;

browse_similar semantic_similar(semantic *self, sql *db, oa_str session, int64_t limit, oa_arena *arena);

#endif
