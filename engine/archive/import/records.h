/* Cuts a stream into JSON records, one at a time, and parses them as leniently as other programs' logs need. */
#ifndef ENGINE_ARCHIVE_IMPORT_RECORDS_H
#define ENGINE_ARCHIVE_IMPORT_RECORDS_H

#include "engine/archive/import/input.h"
#include "oa/json.h"

#define RECORD_MAX_MIB 128

typedef struct raw_record {
    oa_str text;    /* without white space around it; absent if it is past the limit */
    int64_t number; /* from 1; of its line, if the records are lines */
    bool is_open;   /* the stream ended inside it, or before its line did */
} raw_record;

typedef struct records {
    input_stream *input;
    bool are_lines; /* or else the items of an array, or values that each span lines */
    bool is_in_array;
    int64_t count;
} records;

/* Starts at the first byte of `from`, and tells from it how the records are laid out. */
records records_open(input_stream *from);

/* False at the end. The text holds until the next call. */
bool records_next(records *self, raw_record *next);

/* As oa_json_parse(), but a lone surrogate or a byte that is not UTF-8 becomes U+FFFD, and control bytes pass. */
const oa_json *record_parse(oa_str text, oa_arena *arena, oa_error *error);

/* Moves past the whole objects that `text` starts with. A line has several if a line feed between them was lost. */
oa_json_list record_take_objects(oa_str *text, oa_arena *arena);

/* Those objects, or none if `text` has anything else. */
oa_json_list record_parse_several(oa_str text, oa_arena *arena);

/* The object that `text` ends with, as when a writer died in a line and another went on. Absent if there is none. */
oa_str record_last_object(oa_str text);

#endif
