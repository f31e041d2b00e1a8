/* The racks' grants, in the journal. */
#ifndef ENGINE_RECORDER_GRANT_STORE_H
#define ENGINE_RECORDER_GRANT_STORE_H

#include "engine/journal/journal.h"
#include "recorder_types.h"

typedef struct rack_grant {
    oa_str rack_id;
    oa_opt_int armed_ms; /* set while it is armed */
    recorder_terms terms;
    oa_str token_hash; /* absent after a purge */
    oa_str purging_by; /* who asked for a purge that is not finished */
} rack_grant;

typedef struct rack_grant_list {
    OA_LIST_OF(rack_grant);
} rack_grant_list;

bool grant_store_migrate(journal *history, oa_error *error);

/* Sorted by id. */
bool grant_store_list(journal *history, oa_arena *arena, rack_grant_list *grants, oa_error *error);

/* Leaves `*grant` as it is if the rack has none. */
bool grant_store_find(journal *history, oa_str rack_id, oa_arena *arena, rack_grant *grant, oa_error *error);

void grant_store_save(sql *db, const rack_grant *grant);

#endif
