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
    const char *path;                       /* a GGUF file */
    int context_tokens;                     /* default: what the model was trained for, up to 8192 */
    int threads;                            /* default: one for each processor, up to 8 */
    bool no_tuned_kernels;                  /* llama.cpp computes whatever the lab has not bound */
    bool embeds_only;                       /* it need not be a model that can write */
    const char *worker_program;             /* default: conifer-worker, beside the running program */
    const struct worker_overseer *overseer; /* see ask.h; it outlives the model */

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

typedef struct model_file {
    oa_str name;
    oa_str text;
} model_file;

/* Text for the model to go on from, with no template around it. */
typedef struct model_prompt {
    oa_str text;
    oa_str suffix; /* if present, the model writes what lies between the two */
    struct {
        OA_LIST_OF(model_file);
    } files; /* others of the project that such a gap lies in */
} model_prompt;

typedef struct model_request {
    model_message_list messages;
    const model_prompt *prompt; /* in place of the messages and tools; may be NULL */
    model_tool_list tools;
    bool must_call;        /* the reply starts with a call of one of the tools, if there are any */
    bool one_call;         /* it makes no more than one */
    bool json;             /* its text is JSON: an object, or what `schema` describes */
    const oa_json *schema; /* may be NULL */
    oa_str_list stop;      /* its text ends before the first of these */
    int64_t max_tokens;    /* 0: until the model stops or its context is full */

    /* What is unset has the back end's own default. The worker's temperature is 0. */
    oa_opt_number temperature;
    oa_opt_int seed;
    oa_opt_int top_k;
    oa_opt_number top_p;
    oa_opt_number min_p;
    oa_opt_number presence_penalty;
    oa_opt_number frequency_penalty;
    oa_opt_number repeat_penalty;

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

void model_usage_add(model_usage *sum, const model_usage *usage);

typedef struct model_reply {
    oa_str text; /* never absent; without the model's reasoning */
    model_tool_call_list tool_calls;
    model_finish finish;
    oa_str stopped_by; /* the one of `stop` that ended it, which an upstream server does not tell */
    model_usage usage;
} model_reply;

typedef struct model_embedding_request {
    oa_str_list texts;
    bool truncate;     /* the worker reads the start of a text that is too long, rather than refuse it */
    size_t dimensions; /* how many of each vector to keep; 0 for all */

    bool (*is_cancelled)(void *context); /* may be NULL */
    void *context;
} model_embedding_request;

typedef struct model_embeddings {
    struct {
        OA_LIST_OF(oa_number_list);
    } vectors;        /* one for each text, each of length 1 */
    size_t truncated; /* how many of the texts were cut */
    model_usage usage;
} model_embeddings;

/* What is known of a model. An upstream server tells none of it, and leaves it zeroed. */
typedef struct model_facts {
    oa_str family; /* the architecture, such as "llama" */
    oa_str quantization;
    int64_t parameters;
    int64_t context_tokens;
    int64_t width; /* the length of an embedding */
    bool can_infill;
    int64_t file_bytes;
    int64_t modified_at; /* milliseconds since the Unix epoch */
} model_facts;

/* Sums over the requests that got a reply since the start. */
typedef struct model_counters {
    oa_str id; /* absent in the total */
    int64_t requests;
    model_usage usage;
} model_counters;

void model_counters_add(model_counters *sum, const model_counters *counters);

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
 * Generates the assistant's next message, or goes on from a prompt. The kinds of error:
 *
 *   OA_ERROR_TOO_LARGE     the prompt does not fit the context, and nothing else; it is never trimmed
 *   OA_ERROR_BUSY          the queue is full, or the upstream server says that it is
 *   OA_ERROR_CANCELLED     `is_cancelled` said so
 *   OA_ERROR_INVALID       the model or its server refuses this request
 *   OA_ERROR_UNAVAILABLE   there is no model, it does not load, its worker died, or its server failed
 */
bool model_chat(model *self, const model_request *request, oa_arena *arena, model_reply *reply, oa_error *error);

/* Takes one turn for all the texts, and fails as model_chat() does. */
bool model_embed(model *self, const model_embedding_request *request, oa_arena *arena, model_embeddings *embeddings,
                 oa_error *error);

/* Never waits, so most of it is zero until the model has loaded once. The strings live as long as the model. */
model_facts model_describe(model *self);

model_telemetry model_read_telemetry(model *self, oa_arena *arena);

#endif
