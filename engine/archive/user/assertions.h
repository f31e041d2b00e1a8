/* The one table that holds all that the user keeps. tables.c describes it. */
#ifndef ENGINE_ARCHIVE_USER_ASSERTIONS_H
#define ENGINE_ARCHIVE_USER_ASSERTIONS_H

#include "annotations_types.h"
#include "engine/archive/archive.h"
#include "search_types.h"

#define ASSERTION_KIND(name) SEARCH_ASSERTION_KIND_##name

typedef struct assertion {
    search_assertion_claim_payload claim;
    oa_str session_id; /* the public ids of what holds its target; may be absent */
    oa_str message_id;
    bool inject;
} assertion;

typedef struct assertion_list {
    OA_LIST_OF(assertion);
} assertion_list;

#define ASSERTION_COLUMNS                                                                                    \
    "id, kind, target_ref, session_id, message_id, scope_ref, key, body, value, evidence_refs, supersedes, " \
    "author_ref, author_kind, status, visibility, confidence, inject, context_policy, created_at, updated_at"

assertion assertions_read(sql_row *row, oa_arena *arena);

/* A member that is absent, unset or empty keeps all. */
typedef struct assertion_filter {
    oa_str id;
    search_assertion_kind_list kinds;
    search_assertion_status_list statuses;
    oa_str target_ref;
    oa_str scope_ref;
    oa_str session_id;
    oa_str message_id;
    annotations_target_type target_type;
    oa_str key;
    oa_opt_bool inject;
    oa_opt_int limit;
} assertion_filter;

/* In a read. The latest to change comes first. */
assertion_list assertions_list(sql *db, const assertion_filter *filter, oa_arena *arena);

/*
 * Adds it or replaces the one with its id, retires those that it supersedes, and says in `outcome` which it did. Unless
 * it says otherwise, it is active, private and the local user's.
 */
bool assertions_save(archive *store, assertion saved, oa_arena *arena, annotations_mutation *outcome, oa_error *error);

bool assertions_delete(archive *store, oa_str id, annotations_mutation *outcome, oa_error *error);

/* A default id: `prefix`, a hyphen, and a hash of what the assertion says. */
oa_str assertions_name(const char *prefix, const assertion *named, oa_arena *arena);

/* A resource's id is unique only in its kind, so its assertion's id is KIND:ID. These go from one to the other. */
oa_str assertions_id_of(search_assertion_kind kind, oa_str resource_id, oa_arena *arena);
oa_str assertions_resource_id(const assertion *resource);

/* A time as the routes of these resources write it. */
oa_str assertions_time(int64_t ms, oa_arena *arena);

#endif
