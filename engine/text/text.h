/* Text for people: safe to show, and forgiving of typos. */
#ifndef ENGINE_TEXT_TEXT_H
#define ENGINE_TEXT_TEXT_H

#include "oa/str.h"

/*
 * A copy that cannot move the cursor, change colours or reorder what is shown. Such characters are spelled \uXXXX, so
 * JSON stays the same JSON, and malformed UTF-8 is spelled \xXX. Line feeds and tabs stay.
 */
oa_str text_for_terminal(oa_str text, oa_arena *arena);

/* The same, but line feeds and tabs are spelled out too. */
oa_str text_for_log(oa_str text, oa_arena *arena);

/* The candidate that `word` is most likely a misspelling or the start of. Absent if none is close. */
oa_str text_nearest(oa_str word, oa_str_list candidates);

#endif
