/* The most that a call can use, and the request that holds it to that. */
#ifndef ENGINE_PROXY_BOUND_H
#define ENGINE_PROXY_BOUND_H

#include "engine/proxy/dialect.h"
#include "proxy_types.h"

/* The APIs take no smaller bound. */
#define BOUND_LEAST_OUTPUT 16

typedef struct demand {
    int64_t input_tokens;
    int64_t output_tokens; /* of each choice */
    int64_t choices;
} demand;

typedef struct model_call {
    dialect dialect;
    const oa_json *body;
    oa_str text; /* the body as it came */
} model_call;

/* Under a budget, a call whose cost its own bytes do not bound is OA_ERROR_INVALID. */
bool bound_measure(const model_call *call, const proxy_terms *terms, demand *most, oa_error *error);

/* Whether it streams in a way that reports no usage unless bound_rewrite() asks for it. */
bool bound_adds_usage(const model_call *call);

/* The body to send: with the terms' model and, under a budget, at most `output_tokens` for each choice. */
oa_str bound_rewrite(const model_call *call, const proxy_terms *terms, int64_t output_tokens, bool to_openai,
                     oa_arena *arena);

#endif
