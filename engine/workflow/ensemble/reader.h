/*
 * Reading an Ensemble's TOML, for the files of this folder alone.
 *
 * No pass stops at a fault. It reports the fault, leaves that part of the Ensemble unset, and goes on; later passes
 * skip what is unset. So one reading finds everything, and says each thing once.
 */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_READER_H
#define ENGINE_WORKFLOW_ENSEMBLE_READER_H

#include "engine/base/toml.h"
#include "engine/workflow/ensemble/names.h"

typedef struct ensemble_findings {
    OA_LIST_OF(ensemble_finding);
} ensemble_findings;

typedef struct reader {
    oa_arena *arena;
    ensemble *flow;
    toml_document document;
    const oa_json *step_tables; /* by each step's index */
    bool tangled;               /* a fault left the graph incomplete, so it cannot say which step precedes which */

    ensemble_findings findings;
    size_t error_count;
    size_t warning_count;
    size_t names_compared; /* for suggestions */
} reader;

/* parse.c: runs every pass. The reader starts with its `arena` and `flow` alone. `stored_as` may be absent. */
void reader_read(reader *self, oa_str source, oa_str stored_as);

/* The passes, in order: read_step.c, link.c and references.c. */
void reader_read_steps(reader *self, const oa_json *tables, int retries);
void reader_link_steps(reader *self);
void reader_check_references(reader *self);

/* order.c: fills `order` and each `rank`. It cuts every cycle that it reports. */
void reader_order_steps(reader *self);

/* read_gate.c */
void reader_read_gate(reader *self, const oa_json *table, ensemble_gate *gate);
void reader_read_inputs(reader *self, const oa_json *tables, ensemble_inputs *inputs);

/* read_table.c */

/*
 * Binds each valid member of `table` to the zeroed struct `out`, and reports the others. `what` is such as "a step".
 * False if a key was unknown or missing, since more complaints about what the table lacks would be noise.
 */
bool reader_bind(reader *self, const oa_type *type, const oa_json *table, const char *what, void *out);

/* The same for a tool's arguments, which are only checked, and only as far as their templates allow. */
void reader_check_args(reader *self, const oa_type *type, const oa_json *args, const oa_json *tool, const char *what);

/* Reports those of `keys` (which end with NULL) that are in `table`, as belonging to `owner` only. */
void reader_refuse_keys(reader *self, const oa_json *table, const char *const *keys, const char *owner);

/* Whether `name` is fit for a step, an input or a channel. */
bool reader_check_name(reader *self, toml_position at, oa_str name);

/* findings.c */

OA_PRINTF(4, 5) void reader_error(reader *self, toml_position at, const char *code, const char *format, ...);
OA_PRINTF(4, 5) void reader_warn(reader *self, toml_position at, const char *code, const char *format, ...);

/* Reports violations whose paths start at `value`, which messages call `name`. */
void reader_add_violations(reader *self, const oa_json *value, oa_str name, oa_violation_list violations);

/* The index of `name`; or ENSEMBLE_NONE, after an error with the code unknown_KIND and a suggestion. */
size_t reader_look_up(reader *self, toml_position at, const char *kind, ensemble_names names, oa_str name);

/* For a message: the text in quotes and cut short, and "; did you mean ...?" or nothing. */
const char *reader_quote(reader *self, oa_str text);
const char *reader_suggestion(reader *self, oa_str nearest);

toml_position reader_at(const reader *self, const oa_json *value);
toml_position reader_at_key(const reader *self, const oa_json *value);

/* Where `part` of a string is written, which may be many lines below the string's start. */
toml_position reader_at_part(const reader *self, const oa_json *string, oa_str part);

/* In the order of the file, without repeats. */
ensemble_findings reader_finish(reader *self);

#endif
