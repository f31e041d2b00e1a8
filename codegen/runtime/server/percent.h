/* Percent-decoding. */
#ifndef OA_PERCENT_H
#define OA_PERCENT_H

#include "oa/str.h"

/* Whether two hexadecimal digits follow every "%". */
bool oa_percent_is_valid(oa_str text);

/* A NUL-terminated copy. A "%" that starts no escape stands for itself, as it does in a browser. */
oa_str oa_percent_decode(oa_str text, bool plus_is_space, oa_arena *arena);

#endif
