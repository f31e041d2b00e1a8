/* Claims: decisions, lessons and the other assertions that have no route of their own. */
#ifndef ENGINE_ARCHIVE_USER_CLAIMS_H
#define ENGINE_ARCHIVE_USER_CLAIMS_H

#include "engine/archive/user/assertions.h"

#define CLAIMS_MAX_LIMIT 1000

bool claims_save(archive *store, const annotations_claim_request *request, oa_arena *arena, annotations_mutation *out,
                 oa_error *error);

/* Takes the id of an assertion of any kind. */
bool claims_delete(archive *store, oa_str id, annotations_mutation *out, oa_error *error);

/* The parameters of listAssertionClaims. */
typedef struct claims_request {
    oa_str target_ref;
    oa_str scope_ref;
    oa_str kinds;    /* with commas, or `all`; claims alone if absent */
    oa_str statuses; /* the same; active and candidate if absent */
    oa_opt_bool inject;
    int64_t limit;
} claims_request;

bool claims_list(archive *store, const claims_request *request, oa_arena *arena,
                 search_assertion_claim_list_payload *out, oa_error *error);

#endif
