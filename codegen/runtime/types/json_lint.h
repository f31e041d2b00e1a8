/* The strict pass that runs before yajl, for what yajl lets through. */
#ifndef OA_JSON_LINT_H
#define OA_JSON_LINT_H

#include "oa/str.h"

/* NULL if `text` is fine. Otherwise the fault, with its offset in `*at`. */
const char *oa_json_lint(oa_str text, size_t *at);

#endif
