/* Reads through JSON's escapes in text that need not be JSON, and remembers where each byte came from. */
#ifndef ENGINE_RECORDER_UNESCAPE_H
#define ENGINE_RECORDER_UNESCAPE_H

#include "oa/str.h"

typedef struct unescaped {
    oa_str text;
    const uint32_t *origins; /* for each byte, and for the end, its offset in the source */
} unescaped;

/* False if `source` has no escape. UTF-8 gives UTF-8. */
bool unescape(oa_str source, oa_arena *arena, unescaped *out);

#endif
