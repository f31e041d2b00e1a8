/* A channel's value, and how its reducer takes a step's output. For one thread. */
#ifndef ENGINE_WORKFLOW_RUN_CHANNEL_H
#define ENGINE_WORKFLOW_RUN_CHANNEL_H

#include "engine/workflow/ensemble/ensemble.h"

typedef struct channel {
    const ensemble_channel *declared;
    oa_json value; /* starts as an empty list, an empty string or 0 */
    struct {
        OA_LIST_OF(oa_json);
    } appended;
} channel;

void channel_init(channel *self, const ensemble_channel *declared);

/* Whether the channel can take `output`: a sum takes only numbers. */
bool channel_accepts(const channel *self, oa_str output, oa_arena *arena, oa_error *error);

/* `output` was accepted, and lives as long as `arena`. */
void channel_write(channel *self, oa_str output, oa_arena *arena);

/* The first `limit` bytes of the value as a template shows it. */
oa_str channel_preview(const channel *self, size_t limit, oa_arena *arena);

#endif
