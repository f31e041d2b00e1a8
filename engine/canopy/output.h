/* What a leg prints: its standard output becomes events in the journal, and the end of its errors is kept. */
#ifndef ENGINE_CANOPY_OUTPUT_H
#define ENGINE_CANOPY_OUTPUT_H

#include "engine/canopy/harness/harness.h"
#include "engine/canopy/parts.h"
#include "oa/http.h"

#define OUTPUT_KEPT_ERRORS 1000

typedef struct leg_output {
    const canopy_parts *parts;
    const canopy_task *task;
    oa_str token; /* which no event may hold */
    harness_reader reader;
    oa_lines lines;
    oa_arena scratch; /* for one line */
    sql *db;          /* the events of one read share a commit */
    size_t events;
    char errors[OUTPUT_KEPT_ERRORS];
    size_t error_length;
} leg_output;

/* It must not move afterwards, and the arguments outlive it. */
void leg_output_init(leg_output *self, const canopy_parts *parts, const canopy_task *task, oa_str token);
void leg_output_free(leg_output *self);

/* Empty bytes are the end. It fails for more than any agent prints, or if the journal does. */
bool leg_output_add(leg_output *self, oa_str bytes, oa_error *error);

void leg_output_add_errors(leg_output *self, oa_str bytes);
oa_str leg_output_errors(const leg_output *self, oa_arena *arena);

#endif
