#include "handlers/inference/work.h"

#include "engine/base/log.h"
#include "engine/base/secret.h"
#include "engine/inference/store_sessions.h"
#include "engine/inference/turns.h"
#include "engine/model/ask.h"
#include "handlers/handlers.h"
#include "handlers/inference/offer.h"
#include "handlers/inference/sessions.h"

#define ID_BYTES 12

/* Ollama's and llama.cpp's. Agents leave the worker at 0, but a client expects another answer when it asks again. */
#define LOCAL_TEMPERATURE 0.8

typedef struct client_turn {
    oa_exchange *exchange;
    model *server;
    oa_str session_id;
    turn_entry *entry;
    double started_ms;
} client_turn;

static bool begin(client_turn *self, oa_exchange *exchange, model *server, oa_error *error)
{
    *self = (client_turn){.exchange = exchange, .server = server, .started_ms = stopwatch_ms()};
    if (!inference_session_of(exchange, &self->session_id, error))
        return false;
    inference_turn turn = {
        .session_id = self->session_id,
        .client = inference_client_of(exchange),
        .route = oa_cstr(oa_exchange_request(exchange)->operation->path),
        .model = model_id(server, oa_exchange_arena(exchange)),
    };
    self->entry = turn_log_begin(engine_of_exchange(exchange)->turn_log, &turn);
    return true;
}

static void end_failed(const client_turn *self, const oa_error *error)
{
    turn_log_end(engine_of_exchange(self->exchange)->turn_log, self->entry,
                 error->kind == OA_ERROR_CANCELLED ? INFERENCE_TURN_STATE_CANCELLED : INFERENCE_TURN_STATE_FAILED,
                 model_id(self->server, oa_exchange_arena(self->exchange)), NULL);
}

/* The client gets its reply even if its session's totals cannot be stored. */
static void end_answered(const client_turn *self, oa_str served_by, const model_usage *usage)
{
    engine *host = engine_of_exchange(self->exchange);
    inference_tokens tokens = {.prompt = usage->prompt_tokens, .completion = usage->completion_tokens};
    turn_log_end(host->turn_log, self->entry, INFERENCE_TURN_STATE_COMPLETED, served_by, &tokens);
    oa_error error;
    if (self->session_id.ptr &&
        !store_sessions_count(host->journal, self->session_id, tokens, clock_now(host->clock), &error))
        log_error("%s", error.message);
}

typedef struct choice {
    generation *whole;
    model *server;
    size_t index;
} choice;

/* An upstream server's model has its name once the server has been asked. */
static void name_model(const choice *self)
{
    self->whole->model = model_id(self->server, oa_exchange_arena(self->whole->exchange));
}

static void pass_text(void *context, oa_str delta)
{
    const choice *self = context;
    if (!self->whole->model.ptr)
        name_model(self);
    self->whole->on_text(self->whole->context, self->index, delta);
}

static bool has_hung_up(void *exchange)
{
    return oa_exchange_hung_up(exchange);
}

static bool is_abandoned(void *context)
{
    return has_hung_up(((const choice *)context)->whole->exchange);
}

static bool write_choice(choice *self, oa_error *error)
{
    generation *whole = self->whole;
    model_request request = whole->requests.items[self->index];
    request.on_text = whole->on_text ? pass_text : NULL;
    request.is_cancelled = is_abandoned;
    request.context = self;
    if (!request.temperature.set && model_is_local(self->server))
        request.temperature = oa_some_number(LOCAL_TEMPERATURE);
    model_reply *reply = &whole->replies[self->index];
    if (!model_chat(self->server, &request, oa_exchange_arena(whole->exchange), reply, error))
        return false;
    name_model(self);
    model_usage_add(&whole->usage, &reply->usage);
    return true;
}

bool inference_generate(generation *self, oa_error *error)
{
    engine *host = engine_of_exchange(self->exchange);
    oa_arena *arena = oa_exchange_arena(self->exchange);
    if (self->on_text && !oa_stream_reserve(self->exchange))
        return oa_fail(error, OA_ERROR_BUSY, "all streams are in use");
    client_turn turn;
    if (!begin(&turn, self->exchange, host->model, error))
        return false;
    self->id = secret_random_hex(ID_BYTES, arena);
    self->started_at = clock_now(host->clock);
    self->replies = OA_NEW_ARRAY(arena, model_reply, self->requests.count);
    for (choice each = {.whole = self, .server = host->model}; each.index < self->requests.count; each.index++) {
        if (!write_choice(&each, error)) {
            end_failed(&turn, error);
            return false;
        }
    }
    self->total_ms = stopwatch_ms() - turn.started_ms;
    served_count(host->served, SERVED_COMPLETION);
    end_answered(&turn, self->model, &self->usage);
    return true;
}

bool inference_embed(oa_exchange *exchange, model_embedding_request request, embedding *out, oa_error *error)
{
    oa_arena *arena = oa_exchange_arena(exchange);
    client_turn turn;
    if (!begin(&turn, exchange, offer_embedder(engine_of_exchange(exchange)), error))
        return false;
    request.is_cancelled = has_hung_up;
    request.context = exchange;
    if (!model_embed(turn.server, &request, arena, &out->result, error)) {
        end_failed(&turn, error);
        return false;
    }
    out->model = model_id(turn.server, arena);
    out->total_ms = stopwatch_ms() - turn.started_ms;
    if (out->result.truncated > 0)
        oa_reply_header(exchange, "x-conifer-truncated-inputs", oa_str_format(arena, "%zu", out->result.truncated));
    end_answered(&turn, out->model, &out->result.usage);
    return true;
}
