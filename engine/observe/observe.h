/*
 * The observe plane: typed queries over surfaces. The routes and the agents' tools both call these, from any thread.
 *
 * Every answer is an envelope in the request's arena. Its `error` is NULL on success.
 */
#ifndef ENGINE_OBSERVE_OBSERVE_H
#define ENGINE_OBSERVE_OBSERVE_H

#include "engine/base/clock.h"
#include "engine/observe/surface.h"
#include "host_types.h"
#include "observe_types.h"

#define OBSERVE_DEFAULT_SURFACE "git"
#define OBSERVE_DEADLINE_MS 10000
#define OBSERVE_DEFAULT_ROWS 1000
#define OBSERVE_MAX_ROWS 10000

/* `clock` outlives it. A query that runs longer than `deadline_ms` is a TIMEOUT. */
OA_NEVER_NULL observe *observe_open(wall_clock *clock, int64_t deadline_ms);

/* Takes NULL. */
void observe_close(observe *self);

typedef struct observe_request {
    oa_arena *arena;
    oa_str surface;                   /* absent for the default */
    bool (*cancelled)(void *context); /* may be NULL */
    void *context;
    oa_json_map strays; /* members of the body that mean nothing, which the contract allows; rows warn of them */
} observe_request;

host_observe_envelope observe_list_surfaces(const observe *self, oa_arena *arena);
host_observe_envelope observe_describe(const observe *self, const observe_request *request);
host_observe_envelope observe_run_query(const observe *self, const observe_request *request, const oa_json *query);

/* `params` may be NULL. */
host_observe_envelope observe_ask(const observe *self, const observe_request *request, oa_str question,
                                  const oa_json *params);

/* What this Host adds to the `meta` of rows; zeroed for any other envelope. */
observe_meta_details observe_details_of(const host_observe_envelope *envelope, oa_arena *arena);

/* The envelope of a request that never reached a surface. Copies `message`. */
host_observe_envelope observe_refusal(observe_code code, const char *message, oa_arena *arena);

/* An error's message, suggestions and hint as one sentence. */
oa_str observe_explain(const host_observe_envelope_error *error, oa_arena *arena);

#endif
