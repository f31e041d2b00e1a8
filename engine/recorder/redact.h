/* Taking secrets out of text. */
#ifndef ENGINE_RECORDER_REDACT_H
#define ENGINE_RECORDER_REDACT_H

#include "oa/error.h"

#define REDACTED "[REDACTED]"

/* In the home: the user's own patterns, one to a line. */
#define REDACT_FILE "redact.txt"

/* The built-in patterns, compiled. Any thread may use them. */
typedef struct redact_rules redact_rules;

redact_rules *redact_rules_new(oa_error *error);
void redact_rules_free(redact_rules *rules);

/* Those, the user's patterns as they stand now, and secrets that are known by value. For one thread. */
typedef struct redactor redactor;

/* The arguments outlive it. */
OA_NEVER_NULL redactor *redactor_new(const redact_rules *rules, const char *home, oa_str_list secrets);
void redactor_free(redactor *self);

/* False if the user's patterns cannot be used. redact() then works without some of them. */
bool redactor_is_whole(const redactor *self, oa_error *error);

/*
 * Replaces each secret in `*text`, which is UTF-8 or absent, with REDACTED, also where JSON's escapes spell it. False
 * if a search had to give up: the text is then unchanged, and must not be kept.
 */
bool redact(redactor *self, oa_str *text, oa_arena *arena);

#endif
