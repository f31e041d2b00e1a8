/*
 * A model sees every file as UTF-8 with line feeds and no byte order mark. What it writes back takes on the habits
 * of the file again.
 */
#ifndef ENGINE_TOOLS_PLAIN_TEXT_H
#define ENGINE_TOOLS_PLAIN_TEXT_H

#include "oa/error.h"

/* Fails unless the content is UTF-8 without a NUL. `path` is for the error. */
bool plain_text_check(oa_str content, oa_str path, oa_error *error);

/* With U+FFFD for each NUL, and each byte that is not UTF-8. */
oa_str plain_text_repair(oa_str bytes, oa_arena *arena);

/* What a model sees of a file. It may point into `content`. */
oa_str plain_text_of(oa_str content, oa_arena *arena);

/* `content` with the bytes from `start` to `end` of its plain text replaced. All its other bytes stay as they are. */
oa_str plain_text_splice(oa_str content, size_t start, size_t end, oa_str text, oa_arena *arena);

#endif
