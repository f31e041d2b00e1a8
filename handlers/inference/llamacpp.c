/* POST /infill and /completion, as llama-server has them. */
#include "handlers/inference/events.h"
#include "handlers/inference/refusal.h"
#include "handlers/inference/request.h"
#include "handlers/inference/work.h"
#include "llamacpp_server.h"

static model_prompt gap_of(const llamacpp_request *body, oa_arena *arena)
{
    oa_buf before = {.arena = arena};
    oa_buf_add(&before, body->input_prefix);
    oa_buf_add(&before, body->prompt);
    model_prompt gap = {.text = oa_buf_str(&before),
                        .suffix = body->input_suffix.ptr ? body->input_suffix : OA_STR("")};
    for (size_t i = 0; i < body->input_extra.count; i++)
        OA_APPEND(arena, &gap.files,
                  {.name = body->input_extra.items[i].filename, .text = body->input_extra.items[i].text});
    return gap;
}

/* Editors send an `n_predict` of 0 to warm the cache. */
static bool read_request(oa_exchange *exchange, const llamacpp_request *body, model_request *request, oa_error *error)
{
    request->max_tokens = body->n_predict.set && body->n_predict.value == 0 ? 1 : request_token_limit(body->n_predict);
    bool is_biased = oa_json_items(body->logit_bias).count + oa_json_members(body->logit_bias).count > 0;
    return request_lacks(body->grammar.len > 0, "`grammar`; describe the reply with `json_schema`", error) &&
           request_lacks(body->n_probs.value > 0, "n_probs", error) && request_lacks(is_biased, "logit_bias", error) &&
           request_read_sampling(request, oa_exchange_json(exchange), "", oa_exchange_arena(exchange), error) &&
           (!body->json_schema || oa_json_is(body->json_schema, OA_JSON_NULL) ||
            request_set_json(request, body->json_schema, error));
}

static void send_text(void *exchange, size_t choice, oa_str delta)
{
    (void)choice;
    llamacpp_reply event = {.content = delta};
    event_send(exchange, EVENT_UNNAMED, llamacpp_reply, &event);
}

static double per_second(int64_t tokens, double ms)
{
    return ms > 0 ? (double)tokens * 1000 / ms : 0;
}

static llamacpp_timings timings_of(const model_usage *usage)
{
    int64_t computed = usage->prompt_tokens - usage->reused_prefix_tokens;
    return (llamacpp_timings){
        .prompt_n = computed,
        .prompt_ms = usage->ttft_ms,
        .prompt_per_second = per_second(computed, usage->ttft_ms),
        .predicted_n = usage->completion_tokens,
        .predicted_ms = usage->decode_ms,
        .predicted_per_second = per_second(usage->completion_tokens, usage->decode_ms),
    };
}

static llamacpp_reply_stop_type stop_type_of(const model_reply *reply)
{
    if (reply->stopped_by.ptr)
        return LLAMACPP_REPLY_STOP_TYPE_WORD;
    return reply->finish == MODEL_FINISH_LENGTH ? LLAMACPP_REPLY_STOP_TYPE_LIMIT : LLAMACPP_REPLY_STOP_TYPE_EOS;
}

static int finish(const generation *work)
{
    const model_reply *reply = &work->replies[0];
    llamacpp_timings timings = timings_of(&reply->usage);
    llamacpp_reply last = {
        .content = work->on_text ? OA_STR("") : reply->text,
        .stop = true,
        .stop_type = stop_type_of(reply),
        .stopping_word = reply->stopped_by,
        .model = work->model,
        .tokens_predicted = oa_some_int(reply->usage.completion_tokens),
        .tokens_evaluated = oa_some_int(reply->usage.prompt_tokens),
        .tokens_cached = oa_some_int(reply->usage.reused_prefix_tokens),
        .timings = &timings,
    };
    if (!work->on_text)
        return oa_reply_json(work->exchange, 200, &llamacpp_reply_descriptor, &last);
    event_send(work->exchange, EVENT_UNNAMED, llamacpp_reply, &last);
    return oa_exchange_status(work->exchange);
}

static int respond(oa_exchange *exchange, const llamacpp_request *body, model_prompt prompt, oa_error *error)
{
    model_request request = {.prompt = &prompt};
    generation work = {
        .exchange = exchange,
        .requests = {.items = &request, .count = 1},
        .on_text = body->stream.value ? send_text : NULL,
        .context = exchange,
    };
    if (!read_request(exchange, body, &request, error) || !inference_generate(&work, error))
        return inference_fail(exchange, error);
    return finish(&work);
}

int llamacpp_infill(llamacpp_infill_call *call)
{
    return respond(call->exchange, &call->body, gap_of(&call->body, call->arena), &call->error);
}

int llamacpp_complete(llamacpp_complete_call *call)
{
    return respond(call->exchange, &call->body, (model_prompt){.text = call->body.prompt}, &call->error);
}
