/* References: session:ID, message:ID and the others that rows carry, and evidence such as SESSION::MESSAGE::0. */
#ifndef ENGINE_ARCHIVE_QUERY_REFS_H
#define ENGINE_ARCHIVE_QUERY_REFS_H

#include "engine/archive/archive.h"
#include "engine/archive/query/rows.h"
#include "units_types.h"

typedef struct ref_target {
    oa_str kind;       /* what precedes the colon in `ref` */
    oa_str ref;        /* with its ids in full */
    oa_str session_id; /* public ids, absent where they do not apply */
    oa_str message_id;
    query_key key;
} ref_target;

/*
 * Also takes the bare id of a session, message or block. False if nothing is there, which is no failure; an ambiguous
 * session fails the transaction.
 */
bool refs_find(sql *db, oa_str ref, oa_arena *arena, ref_target *out);

bool refs_resolve(archive *store, oa_str ref, oa_arena *arena, units_resolution *out, oa_error *error);

#endif
