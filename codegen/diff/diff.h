/*
 * What changed on the wire between two versions of a contract, and whether a client of the old one survives it.
 *
 * A request may come to allow more, and a reply to promise more. The other way round breaks.
 */
#ifndef CODEGEN_DIFF_DIFF_H
#define CODEGEN_DIFF_DIFF_H

#include "codegen/model/api.h"

typedef enum impact {
    IMPACT_ADDITIVE,
    IMPACT_WARNING,  /* additive, but a strict client may trip over it */
    IMPACT_RENAMING, /* additive, but generated code loses a name */
    IMPACT_BREAKING,
} impact;

typedef enum side {
    SIDE_REQUEST = 1 << 0,
    SIDE_REPLY = 1 << 1,
} side;

typedef struct change {
    impact impact;
    unsigned sides;    /* on which it has that impact; none for a change outside any value */
    const char *place; /* such as "Pet.name" or "GET /pets, query limit" */
    const char *message;
    const oa_json *at; /* in the new contract, or in the old one if it is gone */
} change;

typedef struct change_list {
    OA_LIST_OF(change *);
} change_list;

/* The worst changes come first. Both contracts were loaded through the same sources. */
change_list diff_contracts(const api *before, const api *after);

/* "breaking: Pet.name, in replies: the property is gone" */
const char *diff_describe(const change *found, oa_arena *arena);

#endif
