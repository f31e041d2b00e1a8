/*
 * The files that a run has read, as generic values that remember where they stood, and the diagnostics about them.
 *
 * A function that fails has already said why, on standard error, as `file:line:column: error: ...`.
 */
#ifndef CODEGEN_LOAD_SOURCES_H
#define CODEGEN_LOAD_SOURCES_H

#include "codegen/load/table.h"
#include "oa/json.h"

#define SOURCES_MAX_FILE_SIZE ((size_t)64 << 20)

typedef struct source_file {
    const char *path;
    const oa_json *root; /* NULL if the file could not be loaded */
} source_file;

/* A member's value stands where its key does. */
typedef struct position {
    const source_file *file;
    uint32_t line;
    uint32_t column;
} position;

typedef struct sources {
    oa_arena *arena;
    bool quiet;   /* leave warnings out */
    bool lenient; /* make warnings of errors */
    size_t error_count;
    struct {
        OA_LIST_OF(const source_file *);
    } files;
    struct {
        OA_LIST_OF(position);
    } positions; /* by `origin` less one */
    table files_by_path;
    table members; /* of large objects, by their array and key */
    table said;
} sources;

sources *sources_new(oa_arena *arena);

/* Reads a YAML or JSON file, once however often it is asked for. NULL on failure. */
const oa_json *sources_load(sources *self, const char *path);

/* The value that a `$ref`'s string names, in its own file or another. NULL on failure. */
const oa_json *sources_resolve(sources *self, const oa_json *ref);

/* The same for a reference that a contract can do without, so that a failure is only a warning. */
const oa_json *sources_resolve_or_warn(sources *self, const oa_json *ref);

/* Follows `$ref` from `value` until it comes to something else. Takes NULL, and gives NULL on failure. */
const oa_json *sources_follow(sources *self, const oa_json *value);

/* As oa_json_find(), in constant time. */
const oa_json *sources_find(sources *self, const oa_json *object, oa_str key);

/* The member `key` if it is one of `kinds`. Reports an error if it is there and is something else. */
const oa_json *sources_get(sources *self, const oa_json *object, const char *key, unsigned kinds);

/* The same, and reports its absence too. */
const oa_json *sources_require(sources *self, const oa_json *object, const char *key, unsigned kinds);

/* Records a position, and returns the `origin` that stands for it. */
uint32_t sources_mark(sources *self, position where);

/* The start of a file that is not read as a value. */
position sources_start_of(sources *self, const char *path);

position sources_position(const sources *self, const oa_json *value);

/* "file:line:column" */
const char *sources_place(const sources *self, const oa_json *value);

/* Each message is said once for a place. An error returns false. */
OA_PRINTF(3, 4) bool sources_error(sources *self, const oa_json *at, const char *format, ...);
OA_PRINTF(3, 4) bool sources_error_at(sources *self, position at, const char *format, ...);
OA_PRINTF(3, 4) void sources_warn_at(sources *self, position at, const char *format, ...);
OA_PRINTF(3, 4) void sources_warn(sources *self, const oa_json *at, const char *format, ...);

/* Warns of each key that is neither an `x-` extension nor in `known`, a list of words between spaces. */
void sources_warn_of_strays(sources *self, const oa_json *object, const char *what, const char *known);

/* Text from a file, quoted and escaped, so that it cannot pass for anything else in a message. */
const char *sources_quote(const sources *self, oa_str text);

/* Whether `word` is one of the space-separated `words`. */
bool is_one_of_words(oa_str word, const char *words);

#endif
