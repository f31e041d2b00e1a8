/* What model.c asks of a back end. Each function keeps the promises of its namesake in model.h. */
#ifndef ENGINE_MODEL_BACKEND_H
#define ENGINE_MODEL_BACKEND_H

#include "engine/model/ask.h"

typedef struct model_backend {
    void *self;
    size_t parallel; /* how many chats may run at once */
    oa_str (*id)(void *self, oa_arena *arena);
    bool (*is_resident)(void *self);
    bool (*load)(void *self, cancellation cancel, oa_error *error);
    /* Gets a zeroed reply. It may leave the calls' ids out, and need not time the queue. */
    bool (*chat)(void *self, const model_request *request, oa_arena *arena, model_reply *reply, oa_error *error);
    /* Gets zeroed embeddings, and leaves the vectors as the model gives them. */
    bool (*embed)(void *self, const model_embedding_request *request, oa_arena *arena, model_embeddings *embeddings,
                  oa_error *error);
    /* Both are NULL for a back end without a worker. */
    model_facts (*describe)(void *self);
    bool (*ask)(void *self, const worker_question *question, oa_arena *arena, worker_event *answer, oa_error *error);
    void (*close)(void *self);
} model_backend;

bool local_backend_open(const model_options *options, model_backend *backend, oa_error *error);
bool upstream_backend_open(const model_options *options, model_backend *backend, oa_error *error);

static inline cancellation cancellation_of(const model_request *request)
{
    return (cancellation){request->is_cancelled, request->context};
}

static inline model_finish model_finish_of(bool cut_short, model_tool_call_list calls)
{
    if (cut_short)
        return MODEL_FINISH_LENGTH;
    return calls.count > 0 ? MODEL_FINISH_TOOL_CALLS : MODEL_FINISH_STOP;
}

/* An earlier call's arguments, or an empty object for malformed ones, which servers refuse even if they wrote them. */
static inline const oa_json *arguments_of(const model_tool_call *call, oa_arena *arena)
{
    static const oa_json none = {.kind = OA_JSON_OBJECT};
    oa_error ignored;
    const oa_json *arguments = oa_json_parse(call->arguments, arena, &ignored);
    return oa_json_is(arguments, OA_JSON_OBJECT) ? arguments : &none;
}

static inline oa_number_list vector_copy(oa_number_list vector, oa_arena *arena)
{
    double *items = oa_arena_copy(arena, vector.items, vector.count * sizeof *items);
    return (oa_number_list){.items = items, .count = vector.count};
}

#define fail_cancelled(error) oa_fail((error), OA_ERROR_CANCELLED, "the request was cancelled")

#endif
