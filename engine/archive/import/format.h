/*
 * The formats that the archive reads. Each is a file in formats/ and a line in format.c.
 *
 * A reader turns one record at a time into calls on a transcript. It sees nothing but the records, so that a rebuild
 * from the copy gives the same session.
 */
#ifndef ENGINE_ARCHIVE_IMPORT_FORMAT_H
#define ENGINE_ARCHIVE_IMPORT_FORMAT_H

#include "engine/archive/import/transcript.h"

/* What one record says of the session that it belongs to. */
typedef struct identity {
    oa_str native_id; /* absent if it does not say */
    bool is_doubtful; /* a later record may know better: the log may begin with another session's */
    oa_opt_int as_of; /* when an export's conversation last changed */
} identity;

typedef struct format {
    const char *name; /* stored with each copy */
    const char *origin;
    bool is_export; /* each record is a whole session; otherwise a file is one session's log */

    /* Whether the record is of this format. `path` is its file's, and may be empty. */
    bool (*identify)(const oa_json *record, oa_str path, oa_arena *arena, identity *found);

    void (*read)(transcript *session, const oa_json *record, oa_arena *arena);

    /* May be NULL. The records to keep in place of one that is rewritten as it grows, or none to keep it. */
    oa_json_list (*split)(const oa_json *record, oa_arena *arena);

    /* May be NULL. The texts of further records, from files beside the log at `path`, that go after this one. */
    oa_str_list (*gather)(const oa_json *record, const char *path, bool is_first, oa_arena *arena);
} format;

extern const format chatgpt_format;
extern const format claude_ai_format;
extern const format claude_code_format;
extern const format codex_format;
extern const format gemini_format;
extern const format host_format;

/* Each is NULL if there is none. */
const format *format_of(const oa_json *record, oa_str path, oa_arena *arena, identity *found);
const format *format_named(oa_str name);

/* A file's name, without its folder and endings. */
oa_str format_stem(oa_str path);

/* For `gather`. Absent unless it is a plain file, so that a link cannot bring in one from elsewhere. */
oa_str format_read_side_file(oa_str path, oa_arena *arena);

#endif
