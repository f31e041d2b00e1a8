/* What secrets look like. */
#ifndef ENGINE_RECORDER_PATTERNS_H
#define ENGINE_RECORDER_PATTERNS_H

#include "oa/str.h"

/* No pattern matches in a shorter text. */
#define PATTERNS_SHORTEST_TEXT 8

typedef struct secret_pattern {
    const char *regex;             /* PCRE2, on bytes; the match is the secret, so \K ends what only leads up to it */
    const char *only_with;         /* unless NULL, a text without these words is not searched */
    bool (*confirm)(oa_str match); /* may be NULL */
} secret_pattern;

const secret_pattern *secret_patterns(size_t *count);

#endif
