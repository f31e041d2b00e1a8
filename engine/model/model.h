/*
 * The Host's language model: one interface over llama.cpp in a worker process, an OpenAI-compatible server, or nothing.
 *
 * Any thread may call any function between model_open() and model_close(). Requests take their turns in the order that
 * they came. A request is only read, and results live in the caller's arena.
 */
#ifndef ENGINE_MODEL_MODEL_H
#define ENGINE_MODEL_MODEL_H

#include "oa/type.h"

typedef struct model model;

/* The environment variable that holds an upstream server's API key. */
#define MODEL_API_KEY_VARIABLE "CONIFER_UPSTREAM_API_KEY"

/* With neither `path` nor `upstream_url` there is no model. Zero and NULL mean the default. The strings are copied. */
typedef struct model_options {
    const char *path;           /* a GGUF file */
    int context_tokens;         /* default: what the model was trained for, up to 8192 */
    int threads;                /* default: one for each processor, up to 8 */
    const char *worker_program; /* default: conifer-worker, beside the running program */

    const char *upstream_url;     /* a base URL that ends in /v1 */
    const char *upstream_model;   /* default: the first that the server lists */
    const char *upstream_api_key; /* default: $CONIFER_UPSTREAM_API_KEY */

    size_t queue_limit; /* how many requests may wait for their turn; default 64 */
} model_options;

typedef enum model_role {
    MODEL_ROLE_SYSTEM = 1,
    MODEL_ROLE_USER,
    MODEL_ROLE_ASSISTANT,
    MODEL_ROLE_TOOL,
} model_role;

typedef struct model_tool_call {
    oa_str id; /* never empty in a reply, and unique within it */
    oa_str name;
    oa_str arguments; /* JSON text as the model wrote it, "{}" for none; an upstream's may be malformed */
} model_tool_call;

typedef struct model_tool_call_list {
    OA_LIST_OF(model_tool_call);
} model_tool_call_list;

typedef struct model_message {
    model_role role;
    oa_str text;
    model_tool_call_list tool_calls; /* those that an assistant's message made */
    oa_str tool_call_id;             /* the call that a tool's message answers */
} model_message;

typedef struct model_message_list {
    OA_LIST_OF(model_message);
} model_message_list;

typedef struct model_tool {
    oa_str name;
    oa_str description;
    const oa_json *parameters; /* a JSON Schema for an object; NULL for no arguments */
} model_tool;

typedef struct model_tool_list {
    OA_LIST_OF(model_tool);
} model_tool_list;

typedef struct model_request {
    model_message_list messages;
    model_tool_list tools;
    bool must_call;            /* the reply starts with a call of one of the tools, if there are any */
    int64_t max_tokens;        /* 0: until the model stops or its context is full */
    oa_opt_number temperature; /* unset: 0 on the worker, and the server's own default upstream */
    oa_opt_int seed;

    /* Both may be NULL. They run on the caller's thread, and get `context`. */
    void (*on_text)(void *context, oa_str delta); /* whole characters, which add up to the reply's `text` */
    bool (*is_cancelled)(void *context);          /* asked many times a second, in the queue too */
    void *context;
} model_request;

typedef enum model_finish {
    MODEL_FINISH_STOP = 1,
    MODEL_FINISH_TOOL_CALLS,
    MODEL_FINISH_LENGTH, /* cut short by `max_tokens` or the context; a half-written call is left out */
} model_finish;

/* The tokens are 0 where an upstream server reports none. */
typedef struct model_usage {
    int64_t prompt_tokens;
    int64_t completion_tokens;
    int64_t reused_prefix_tokens; /* those of `prompt_tokens` that came from a cache */
    double queue_wait_ms;
    double ttft_ms;   /* from leaving the queue to the first token */
    double decode_ms; /* from the first token to the last */
} model_usage;

typedef struct model_reply {
    oa_str text; /* never absent; without the model's reasoning */
    model_tool_call_list tool_calls;
    model_finish finish;
    model_usage usage;
} model_reply;

/* Sums over the requests that got a reply since the start. */
typedef struct model_counters {
    oa_str id; /* absent in the total */
    int64_t requests;
    model_usage usage;
} model_counters;

typedef struct model_telemetry {
    model_counters total;
    struct {
        OA_LIST_OF(model_counters);
    } models;
} model_telemetry;

/*
 * Never waits for a model or a server: a GGUF loads in the background. Fails for options that cannot work, such as a
 * file that is no GGUF, a malformed URL, or a build without the worker.
 */
model *model_open(const model_options *options, oa_error *error);

/* No other call may be under way. Takes NULL. */
void model_close(model *self);

/* False when the options named no model. */
bool model_is_configured(const model *self);

/*
 * Never waits. A GGUF's id is its file name without ".gguf", and no model's is "none". An unnamed upstream model is
 * "upstream" until model_load() or model_chat() has asked the server.
 */
oa_str model_id(model *self, oa_arena *arena);

/* Whether a request would start without loading anything first. */
bool model_is_resident(model *self);

/* Waits until the model is resident. model_chat() does so by itself. `is_cancelled` may be NULL. */
bool model_load(model *self, bool (*is_cancelled)(void *context), void *context, oa_error *error);

/*
 * Generates the assistant's next message. The kinds of error:
 *
 *   OA_ERROR_TOO_LARGE     the prompt does not fit the context, and nothing else; it is never trimmed
 *   OA_ERROR_BUSY          the queue is full, or the upstream server says that it is
 *   OA_ERROR_CANCELLED     `is_cancelled` said so
 *   OA_ERROR_INVALID       the model or its server refuses this request
 *   OA_ERROR_UNAVAILABLE   there is no model, it does not load, its worker died, or its server failed
 */
bool model_chat(model *self, const model_request *request, oa_arena *arena, model_reply *reply, oa_error *error);

model_telemetry model_read_telemetry(model *self, oa_arena *arena);

#endif
