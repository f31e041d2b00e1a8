#include "engine/model/model.h"

#include "engine/base/secret.h"
#include "engine/model/backend.h"
#include "engine/model/queue.h"

#include <math.h>

#define DEFAULT_QUEUE_LIMIT 64

/* With a letter in front, the nine letters and digits that Mistral's templates insist on. */
#define CALL_ID_BYTES 4

struct model {
    model_backend backend; /* zeroed when there is no model */
    model_queue queue;

    pthread_mutex_t lock; /* guards the rest */
    oa_arena arena;
    model_telemetry telemetry;
};

static bool open_backend(const model_options *options, model_backend *backend, oa_error *error)
{
    if (options->path && options->upstream_url)
        return oa_fail(error, OA_ERROR_INVALID, "--model and --upstream cannot be used together; choose one");
    if (options->path)
        return local_backend_open(options, backend, error);
    return !options->upstream_url || upstream_backend_open(options, backend, error);
}

model *model_open(const model_options *options, oa_error *error)
{
    model_backend backend = {0};
    if (!open_backend(options, &backend, error))
        return NULL;
    oa_arena arena = {0};
    model *self = OA_NEW(&arena, model);
    self->arena = arena;
    self->backend = backend;
    model_queue_init(&self->queue, backend.parallel, options->queue_limit ? options->queue_limit : DEFAULT_QUEUE_LIMIT);
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void model_close(model *self)
{
    if (!self)
        return;
    if (model_is_configured(self))
        self->backend.close(self->backend.self);
    model_queue_destroy(&self->queue);
    pthread_mutex_destroy(&self->lock);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

bool model_is_configured(const model *self)
{
    return self->backend.self != NULL;
}

oa_str model_id(model *self, oa_arena *arena)
{
    return model_is_configured(self) ? self->backend.id(self->backend.self, arena) : OA_STR("none");
}

bool model_is_resident(model *self)
{
    return model_is_configured(self) && self->backend.is_resident(self->backend.self);
}

static bool require_model(const model *self, oa_error *error)
{
    return model_is_configured(self) ||
           oa_fail(error, OA_ERROR_UNAVAILABLE,
                   "the Host has no model; get one with `conifer pull` and start with `conifer serve --model NAME`, "
                   "or use a running server with `conifer serve --upstream http://localhost:11434/v1`");
}

bool model_load(model *self, bool (*is_cancelled)(void *context), void *context, oa_error *error)
{
    return require_model(self, error) &&
           self->backend.load(self->backend.self, (cancellation){is_cancelled, context}, error);
}

/* A result is matched to its call by id, so each call needs its own, even in a conversation that outlives the Host. */
static void name_calls(model_tool_call_list calls, oa_arena *arena)
{
    oa_str_list taken = {0};
    for (size_t i = 0; i < calls.count; i++) {
        oa_str *id = &calls.items[i].id;
        while (id->len == 0 || oa_str_list_contains(taken, *id))
            *id = oa_str_format(arena, "c%s", secret_random_hex(CALL_ID_BYTES, arena).ptr);
        OA_APPEND(arena, &taken, *id);
    }
}

void model_usage_add(model_usage *sum, const model_usage *usage)
{
    sum->prompt_tokens += usage->prompt_tokens;
    sum->completion_tokens += usage->completion_tokens;
    sum->reused_prefix_tokens += usage->reused_prefix_tokens;
    sum->queue_wait_ms += usage->queue_wait_ms;
    sum->ttft_ms += usage->ttft_ms;
    sum->decode_ms += usage->decode_ms;
}

void model_counters_add(model_counters *sum, const model_counters *counters)
{
    sum->requests += counters->requests;
    model_usage_add(&sum->usage, &counters->usage);
}

static model_counters *counters_of(model *self, oa_str id)
{
    for (size_t i = 0; i < self->telemetry.models.count; i++)
        if (oa_str_equal(self->telemetry.models.items[i].id, id))
            return &self->telemetry.models.items[i];
    model_counters *counters = OA_PUSH(&self->arena, &self->telemetry.models);
    counters->id = oa_str_copy(&self->arena, id);
    return counters;
}

static void count(model *self, oa_str id, const model_usage *usage)
{
    model_counters one = {.requests = 1, .usage = *usage};
    pthread_mutex_lock(&self->lock);
    model_counters_add(&self->telemetry.total, &one);
    model_counters_add(counters_of(self, id), &one);
    pthread_mutex_unlock(&self->lock);
}

bool model_chat(model *self, const model_request *request, oa_arena *arena, model_reply *reply, oa_error *error)
{
    *reply = (model_reply){0};
    double arrived = stopwatch_ms();
    if (!require_model(self, error) || !model_queue_enter(&self->queue, cancellation_of(request), error))
        return false;
    double waited = stopwatch_ms() - arrived;
    bool replied = self->backend.chat(self->backend.self, request, arena, reply, error);
    model_queue_leave(&self->queue);
    if (!replied)
        return false;

    reply->usage.queue_wait_ms = waited;
    name_calls(reply->tool_calls, arena);
    count(self, model_id(self, arena), &reply->usage);
    return true;
}

/* Keeps the first `dimensions`, and scales them to length 1. */
static bool fit_vector(oa_number_list *vector, size_t dimensions, oa_error *error)
{
    if (dimensions > vector->count)
        return oa_fail(error, OA_ERROR_INVALID, "the model's embeddings have %zu dimensions, so %zu cannot be given",
                       vector->count, dimensions);
    vector->count = dimensions > 0 ? dimensions : vector->count;
    double length = 0;
    for (size_t i = 0; i < vector->count; i++)
        length = hypot(length, vector->items[i]);
    for (size_t i = 0; i < vector->count && length > 0; i++)
        vector->items[i] /= length;
    return true;
}

bool model_embed(model *self, const model_embedding_request *request, oa_arena *arena, model_embeddings *embeddings,
                 oa_error *error)
{
    *embeddings = (model_embeddings){0};
    double arrived = stopwatch_ms();
    if (!require_model(self, error) ||
        !model_queue_enter(&self->queue, (cancellation){request->is_cancelled, request->context}, error))
        return false;
    embeddings->usage.queue_wait_ms = stopwatch_ms() - arrived;
    bool embedded = self->backend.embed(self->backend.self, request, arena, embeddings, error);
    model_queue_leave(&self->queue);
    for (size_t i = 0; embedded && i < embeddings->vectors.count; i++)
        embedded = fit_vector(&embeddings->vectors.items[i], request->dimensions, error);
    if (embedded)
        count(self, model_id(self, arena), &embeddings->usage);
    return embedded;
}

model_facts model_describe(model *self)
{
    return self->backend.describe ? self->backend.describe(self->backend.self) : (model_facts){0};
}

bool model_is_local(const model *self)
{
    return self->backend.ask != NULL;
}

bool model_ask_worker(model *self, const worker_question *question, oa_arena *arena, worker_event *answer,
                      oa_error *error)
{
    if (!model_is_local(self))
        return oa_fail(error, OA_ERROR_UNAVAILABLE,
                       "the Host has no resident model; start it with `conifer serve --model NAME`");
    if (!model_queue_enter(&self->queue, question->cancel, error))
        return false;
    bool answered = self->backend.ask(self->backend.self, question, arena, answer, error);
    model_queue_leave(&self->queue);
    return answered;
}

model_telemetry model_read_telemetry(model *self, oa_arena *arena)
{
    pthread_mutex_lock(&self->lock);
    model_telemetry copy = {.total = self->telemetry.total};
    for (size_t i = 0; i < self->telemetry.models.count; i++) {
        model_counters counters = self->telemetry.models.items[i];
        counters.id = oa_str_copy(arena, counters.id);
        OA_APPEND(arena, &copy.models, counters);
    }
    pthread_mutex_unlock(&self->lock);
    return copy;
}
