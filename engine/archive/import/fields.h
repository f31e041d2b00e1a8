/* Picking at the records of other programs. Each function takes NULL, and values of the wrong kind. */
#ifndef ENGINE_ARCHIVE_IMPORT_FIELDS_H
#define ENGINE_ARCHIVE_IMPORT_FIELDS_H

#include "oa/type.h"

/* A member that is a string and not empty. Otherwise absent. */
oa_str fields_text(const oa_json *object, const char *key);

/* The first member that is there and not null. Like `names` below, `keys` has spaces between them. */
const oa_json *fields_any(const oa_json *object, const char *keys);

/* The member at the end of a path such as "source.subagent". */
const oa_json *fields_at(const oa_json *object, const char *path);

oa_opt_int fields_int(const oa_json *value);

/* A member that is a plausible count, so that sums of them cannot overflow. Otherwise 0. */
int64_t fields_count(const oa_json *object, const char *key);

/* From ISO 8601, which is UTC if it names no zone, or from seconds or milliseconds since the epoch. */
oa_opt_int fields_time(const oa_json *value);

/* Ignores the case of ASCII letters. */
bool fields_is_among(oa_str word, const char *names);

bool fields_contains(oa_str text, const char *part);

/* The whole number that follows the first `label` in `text`. */
oa_opt_int fields_number_after(oa_str text, const char *label);

/* With a space for each NUL, at which SQLite's functions would stop. */
oa_str fields_without_nul(oa_str text, oa_arena *arena);

/* Without a terminal's colour codes, whose last letter would join the word after it. */
oa_str fields_without_colours(oa_str text, oa_arena *arena);

/* Adds `text`, unless it is empty, on a line of its own. */
void fields_add_line(oa_buf *lines, oa_str text);

/* Adds each string and number in `value` in the same way. */
void fields_add_values(oa_buf *lines, const oa_json *value);

/* What a person would read in a tool's output: a string, or the text in its parts, but no encoded image. */
oa_str fields_prose(const oa_json *value, oa_arena *arena);

#endif
