/*
 * Strings that carry their length.
 *
 * A string with a NULL `ptr` is absent, which differs from empty. Every string that the runtime allocates also ends in
 * a NUL; a slice of one does not. JSON text may hold NULs of its own, so ask oa_str_has_nul() before passing a user's
 * string on as a C string.
 */
#ifndef OA_STR_H
#define OA_STR_H

#include "oa/arena.h"

#include <stdarg.h>
#include <string.h>

OA_BEGIN_DECLS

typedef struct oa_str {
    const char *ptr;
    size_t len;
} oa_str;

typedef struct oa_str_list {
    OA_LIST_OF(oa_str);
} oa_str_list;

/* clang-format off */
/* A string literal: OA_STR in expressions, OA_STR_INIT in static initialisers. */
#define OA_STR_INIT(literal) {"" literal, sizeof(literal) - 1}
#ifdef __cplusplus
#define OA_STR(literal) (oa_str OA_STR_INIT(literal))
#else
#define OA_STR(literal) ((oa_str)OA_STR_INIT(literal))
#endif
/* clang-format on */

/* The two arguments of a "%.*s". */
#define OA_STR_ARG(text) (int)(text).len, (text).ptr ? (text).ptr : ""

/* A view of a C string; NULL gives the absent string. */
static inline oa_str oa_cstr(const char *text)
{
    oa_str view = {text, text ? strlen(text) : 0};
    return view;
}

static inline bool oa_str_equal(oa_str a, oa_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool oa_str_is(oa_str text, const char *other)
{
    return oa_str_equal(text, oa_cstr(other));
}

/* Ignores the case of ASCII letters. */
bool oa_str_is_nocase(oa_str text, const char *other);

int oa_str_compare(oa_str a, oa_str b);
bool oa_str_starts_with(oa_str text, const char *prefix);
bool oa_str_ends_with(oa_str text, const char *suffix);
bool oa_str_has_nul(oa_str text);
bool oa_str_list_contains(oa_str_list list, oa_str text);

/* The bytes from `start` up to `end`, both clamped to the string. */
oa_str oa_str_slice(oa_str text, size_t start, size_t end);

/* Without ASCII white space at either end. */
oa_str oa_str_trim(oa_str text);

/* Without a leading UTF-8 byte order mark. */
oa_str oa_str_skip_bom(oa_str text);

/* Cuts the next `separator`-delimited piece off `rest`. False once `rest` is used up, which leaves it absent. */
bool oa_str_split(oa_str *rest, char separator, oa_str *piece);

/* Reads a whole decimal integer with an optional minus sign. */
bool oa_str_to_int(oa_str text, int64_t *value);

/* A NUL-terminated copy. The absent string stays absent. */
oa_str oa_str_copy(oa_arena *arena, oa_str text);

OA_PRINTF(2, 3) oa_str oa_str_format(oa_arena *arena, const char *format, ...);

/* The length of the well-formed UTF-8 character that `text` starts with, or 0. */
size_t oa_utf8_char_length(oa_str text);

bool oa_utf8_is_valid(oa_str text);

/* The number of code points in well-formed text. */
size_t oa_utf8_count(oa_str text);

/* At most `limit` bytes, cut between characters. */
oa_str oa_utf8_truncate(oa_str text, size_t limit);

OA_END_DECLS

#endif
