/*
 * The walk of a descriptor and a value that validates the one and binds the other. Its parts:
 *
 *   decode.c   types, lists and objects     rules.c   the keywords of oa_rules
 *   union.c    choosing a variant           walk.c    violations, and probes with their memo
 */
#ifndef OA_WALK_H
#define OA_WALK_H

#include "oa/codec.h"

/* Where the walk is, as a chain on the stack. It becomes a JSON pointer only if there is something to report. */
typedef struct walk_path {
    const struct walk_path *parent;
    oa_str key; /* absent for an item */
    size_t index;
} walk_path;

typedef struct walk {
    oa_decoder *decoder;
    bool tolerant;
    bool probing;          /* only the verdict counts: report nothing, and stop at the first fault */
    size_t steps;          /* values visited so far */
    size_t reported_bytes; /* of violations' paths */
    struct walk_verdict *memo;
    size_t memo_count;
    size_t memo_capacity;
} walk;

/* Each of these returns whether the value is valid, and binds nothing when `slot` is NULL. */
bool oa_walk_value(walk *w, oa_ref ref, const oa_json *value, const walk_path *at, void *slot);
bool oa_walk_union(walk *w, const oa_type *type, const oa_json *value, const walk_path *at, char *slot);
bool oa_walk_rules(walk *w, const oa_type *type, const oa_json *value, const walk_path *at);

/* The verdict alone. */
bool oa_walk_probe(walk *w, oa_ref ref, const oa_json *value, bool tolerant);

/* Validates a value that something else binds. */
bool oa_walk_check(walk *w, oa_ref ref, const oa_json *value, const walk_path *at);

/* Whether the type takes a value of this kind at all. */
bool oa_walk_accepts(const oa_type *type, const oa_json *value);

/* Whether a violation would be recorded, so that its message is worth building. */
bool oa_walk_is_reporting(const walk *w);

/* Whether to look for further faults, given the verdict so far. */
static inline bool oa_walk_goes_on(const walk *w, bool valid)
{
    return valid || oa_walk_is_reporting(w);
}

/* These record a violation, and return false. */
OA_PRINTF(3, 4) bool oa_walk_refuse(walk *w, const walk_path *at, const char *format, ...);
bool oa_walk_refuse_kind(walk *w, const walk_path *at, unsigned accepts, const oa_json *value);
bool oa_walk_refuse_name(walk *w, const walk_path *at, const oa_str *names, size_t count);

#endif
