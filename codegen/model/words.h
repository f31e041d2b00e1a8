/* Turning a contract's names into C identifiers. */
#ifndef CODEGEN_MODEL_WORDS_H
#define CODEGEN_MODEL_WORDS_H

#include "oa/str.h"

/* "HTTPProxy-url" gives "http_proxy_url". Empty if the name has no ASCII letter or digit. */
const char *words_snake(oa_str name, oa_arena *arena);

/* The same with punctuation spelled out: ">=" gives "gt_eq". Never empty. */
const char *words_spelled(oa_str name, oa_arena *arena);

const char *words_upper(const char *word, oa_arena *arena);

/* Whether a lower-case word is a keyword of C or C++, or a macro of the compiler or the C library. */
bool words_is_reserved(const char *word);

/* Whether a word can go before all of a contract's C names. */
bool words_is_prefix(const char *word);
#define WORDS_PREFIX_RULE "takes a lower-case letter, then letters, digits and underscores; oa is the runtime's"

/* "not_found" for 404, "client_error" for 4 (the range 4XX), "default" for 0. */
const char *words_for_status(int status, oa_arena *arena);

#endif
