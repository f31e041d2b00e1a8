/* POST /v1/responses: the response, and the events that lead up to it. */
#include "engine/base/clock.h"
#include "handlers/inference/events.h"
#include "handlers/inference/refusal.h"
#include "handlers/inference/responses/request.h"
#include "handlers/inference/work.h"

typedef struct responder {
    generation work;
    oa_arena *arena;
    responses_response response; /* as it stands; without an id until the model has begun */
    oa_str message_id;           /* absent until there is a message */
    int64_t events_sent;
} responder;

/* A reply that is no stream goes through the same steps in silence. */
static void announce(responder *self, responses_step step, responses_event event)
{
    event.type = step;
    event.sequence_number = self->events_sent++;
    if (self->work.on_text)
        event_send(self->work.exchange, responses_step_name(step), responses_event, &event);
}

static void announce_response(responder *self, responses_step step)
{
    announce(self, step, (responses_event){.response = &self->response});
}

static oa_opt_int next_output(const responder *self)
{
    return oa_some_int((int64_t)self->response.output.count);
}

static void announce_item(responder *self, responses_step step, responses_item item)
{
    announce(self, step, (responses_event){.output_index = next_output(self), .item = &item});
}

static void announce_text(responder *self, responses_step step, responses_event event)
{
    event.output_index = next_output(self);
    event.item_id = self->message_id;
    event.content_index = true;
    event.logprobs = !event.part;
    announce(self, step, event);
}

static void finish_item(responder *self, responses_item item)
{
    announce_item(self, RESPONSES_STEP_RESPONSE_OUTPUT_ITEM_DONE, item);
    OA_APPEND(self->arena, &self->response.output, item);
}

static void open_response(responder *self)
{
    if (self->response.id.ptr)
        return;
    self->response.id = oa_str_format(self->arena, "resp_%s", self->work.id.ptr);
    self->response.created_at = self->work.started_at / MS_PER_SECOND;
    self->response.model = self->work.model;
    self->response.temperature = self->work.requests.items[0].temperature;
    self->response.top_p = self->work.requests.items[0].top_p;
    announce_response(self, RESPONSES_STEP_RESPONSE_CREATED);
    announce_response(self, RESPONSES_STEP_RESPONSE_IN_PROGRESS);
}

static void open_message(responder *self)
{
    open_response(self);
    if (self->message_id.ptr)
        return;
    self->message_id = oa_str_format(self->arena, "msg_%s", self->work.id.ptr);
    responses_message message = {.id = self->message_id, .status = RESPONSES_STATUS_IN_PROGRESS};
    announce_item(self, RESPONSES_STEP_RESPONSE_OUTPUT_ITEM_ADDED,
                  (responses_item){.which = RESPONSES_ITEM_IS_MESSAGE, .message = message});
    responses_text empty = {.text = OA_STR("")};
    announce_text(self, RESPONSES_STEP_RESPONSE_CONTENT_PART_ADDED, (responses_event){.part = &empty});
}

static void send_text(void *context, size_t choice, oa_str delta)
{
    (void)choice;
    open_message(context);
    announce_text(context, RESPONSES_STEP_RESPONSE_OUTPUT_TEXT_DELTA, (responses_event){.delta = delta});
}

static void finish_message(responder *self, oa_str text, responses_status status)
{
    open_message(self);
    responses_message message = {.id = self->message_id, .status = status};
    OA_APPEND(self->arena, &message.content, {.text = text});
    announce_text(self, RESPONSES_STEP_RESPONSE_OUTPUT_TEXT_DONE, (responses_event){.text = text});
    announce_text(self, RESPONSES_STEP_RESPONSE_CONTENT_PART_DONE, (responses_event){.part = message.content.items});
    finish_item(self, (responses_item){.which = RESPONSES_ITEM_IS_MESSAGE, .message = message});
}

static void add_call(responder *self, const model_tool_call *made)
{
    oa_str id = oa_str_format(self->arena, "fc_%s_%zu", self->work.id.ptr, self->response.output.count);
    responses_item item = {.which = RESPONSES_ITEM_IS_FUNCTION_CALL};
    item.function_call = (responses_call){.id = id,
                                          .status = RESPONSES_STATUS_IN_PROGRESS,
                                          .call_id = made->id,
                                          .name = made->name,
                                          .arguments = OA_STR("")};
    announce_item(self, RESPONSES_STEP_RESPONSE_OUTPUT_ITEM_ADDED, item);
    announce(self, RESPONSES_STEP_RESPONSE_FUNCTION_CALL_ARGUMENTS_DELTA,
             (responses_event){.output_index = next_output(self), .item_id = id, .delta = made->arguments});
    announce(self, RESPONSES_STEP_RESPONSE_FUNCTION_CALL_ARGUMENTS_DONE,
             (responses_event){
                 .output_index = next_output(self), .item_id = id, .name = made->name, .arguments = made->arguments});
    item.function_call.status = RESPONSES_STATUS_COMPLETED;
    item.function_call.arguments = made->arguments;
    finish_item(self, item);
}

static responses_usage *usage_of(const model_usage *measured, oa_arena *arena)
{
    responses_usage usage = {
        .input_tokens = measured->prompt_tokens,
        .output_tokens = measured->completion_tokens,
        .total_tokens = measured->prompt_tokens + measured->completion_tokens,
        .input_tokens_details = {.cached_tokens = measured->reused_prefix_tokens},
    };
    return oa_arena_copy(arena, &usage, sizeof usage);
}

static void finish_response(responder *self, const model_reply *reply)
{
    bool cut_short = reply->finish == MODEL_FINISH_LENGTH;
    responses_status status = cut_short ? RESPONSES_STATUS_INCOMPLETE : RESPONSES_STATUS_COMPLETED;
    open_response(self);
    if (reply->text.len > 0 || reply->tool_calls.count == 0)
        finish_message(self, reply->text, status);
    for (size_t i = 0; i < reply->tool_calls.count; i++)
        add_call(self, &reply->tool_calls.items[i]);
    self->response.status = status;
    self->response.usage = usage_of(&reply->usage, self->arena);
    if (cut_short) {
        self->response.incomplete_details = OA_NEW(self->arena, responses_response_incomplete_details);
        self->response.incomplete_details->reason = RESPONSES_RESPONSE_INCOMPLETE_DETAILS_REASON_MAX_OUTPUT_TOKENS;
    }
    announce_response(self, cut_short ? RESPONSES_STEP_RESPONSE_INCOMPLETE : RESPONSES_STEP_RESPONSE_COMPLETED);
}

static void fail_response(responder *self, const oa_error *error)
{
    self->response.status = RESPONSES_STATUS_FAILED;
    self->response.error = OA_NEW(self->arena, responses_response_error);
    self->response.error->message = oa_cstr(error->message);
    announce_response(self, RESPONSES_STEP_RESPONSE_FAILED);
}

static responses_response response_to(const responses_request *body, oa_arena *arena)
{
    responses_tool_choice automatic = {.which = RESPONSES_TOOL_CHOICE_IS_TOOL_MODE,
                                       .tool_mode = RESPONSES_TOOL_MODE_AUTO};
    return (responses_response){
        .status = RESPONSES_STATUS_IN_PROGRESS,
        .instructions = body->instructions,
        .tools = body->tools,
        .tool_choice = body->tool_choice ? body->tool_choice : oa_arena_copy(arena, &automatic, sizeof automatic),
        .parallel_tool_calls = !body->parallel_tool_calls.set || body->parallel_tool_calls.value,
        .metadata = oa_json_is(body->metadata, OA_JSON_OBJECT) ? body->metadata : NULL,
        .max_output_tokens = body->max_output_tokens,
    };
}

int responses_create_response(responses_create_response_call *call)
{
    responder self = {
        .work = {.exchange = call->exchange, .on_text = call->body.stream.value ? send_text : NULL, .context = &self},
        .arena = call->arena,
        .response = response_to(&call->body, call->arena),
    };
    if (responses_read_request(call, OA_PUSH(call->arena, &self.work.requests)) &&
        inference_generate(&self.work, &call->error))
        finish_response(&self, &self.work.replies[0]);
    else if (self.events_sent > 0)
        fail_response(&self, &call->error);
    else
        return inference_error(call);
    return self.work.on_text ? oa_exchange_status(call->exchange) : responses_create_response_ok(call, &self.response);
}
