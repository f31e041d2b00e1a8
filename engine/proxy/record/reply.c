#include "engine/proxy/record/reply.h"

#include "engine/model/upstream/events.h"

#define MAX_DRAFTS 1024

/* The places of a chat choice's parts, before those of its calls. */
enum {
    SLOT_THINKING = -2,
    SLOT_TEXT = -1,
};

/* A part that is still arriving. `text` grows into its text, or into a call's arguments. */
typedef struct draft {
    int64_t choice;
    int64_t slot;
    message_part part;
    oa_buf text;
} draft;

typedef struct assembly {
    dialect dialect;
    oa_arena *arena;
    host_recorder_turn_event *turn;
    OA_LIST_OF(draft);
} assembly;

static draft *find_draft(assembly *self, int64_t choice, int64_t slot)
{
    for (size_t i = self->count; i-- > 0;)
        if (self->items[i].choice == choice && self->items[i].slot == slot)
            return &self->items[i];
    return NULL;
}

/* `part` begins the draft, if there is none yet. */
static void extend(assembly *self, int64_t choice, int64_t slot, message_part part, oa_str text)
{
    if (!find_draft(self, choice, slot) && part.type && self->count < MAX_DRAFTS)
        OA_APPEND(self->arena, self, (draft){.choice = choice, .slot = slot, .part = part, .text.arena = self->arena});
    draft *growing = find_draft(self, choice, slot);
    if (growing)
        oa_buf_add(&growing->text, text);
}

static void extend_text(assembly *self, int64_t choice, int64_t slot, oa_str text)
{
    if (text.len > 0)
        extend(self, choice, slot, (message_part){.type = slot == SLOT_TEXT ? PART_TYPE(TEXT) : PART_TYPE(THINKING)},
               text);
}

static void note_identity(assembly *self, const oa_json *reply)
{
    if (text_at(reply, "id").len > 0)
        self->turn->response_id = text_at(reply, "id");
    if (text_at(reply, "model").len > 0)
        self->turn->model_effective = text_at(reply, "model");
}

static void note_finish(assembly *self, oa_str reason)
{
    if (reason.len > 0)
        OA_APPEND(self->arena, &self->turn->finish_reasons, reason);
}

static void read_chat_delta(assembly *self, int64_t choice, const oa_json *delta)
{
    oa_str thinking = text_at(delta, "reasoning_content");
    extend_text(self, choice, SLOT_THINKING, thinking.ptr ? thinking : text_at(delta, "reasoning"));
    extend_text(self, choice, SLOT_TEXT, text_at(delta, "content"));
    extend_text(self, choice, SLOT_TEXT, text_at(delta, "refusal"));
    oa_json_array calls = items_at(delta, "tool_calls");
    for (size_t i = 0; i < calls.count; i++) {
        message_part call = messages_read_call(&calls.items[i], self->arena);
        int64_t slot = count_at(&calls.items[i], "index");
        draft *earlier = find_draft(self, choice, slot);
        /* Some servers give every call the index 0, and tell them apart by their ids. */
        if (earlier && call.tool_call->id.len > 0 && !oa_str_equal(call.tool_call->id, earlier->part.tool_call->id))
            earlier->slot = INT64_MIN;
        extend(self, choice, slot, call, call.tool_call->arguments);
    }
}

static void read_chat(assembly *self, const oa_json *event)
{
    note_identity(self, event);
    oa_json_array choices = items_at(event, "choices");
    for (size_t i = 0; i < choices.count; i++) {
        const oa_json *choice = &choices.items[i];
        if (value_at(choice, "message"))
            messages_add(&self->turn->response_messages, value_at(choice, "message"), self->arena);
        read_chat_delta(self, count_at(choice, "index"), oa_json_get(choice, "delta"));
        note_finish(self, text_at(choice, "finish_reason"));
    }
}

/* A finished item takes the place of its deltas, and a finished response that of its items. */
static void read_responses(assembly *self, const oa_json *event)
{
    host_recorder_message_list *messages = &self->turn->response_messages;
    const oa_json *response = text_at(event, "type").ptr ? value_at(event, "response") : event;
    oa_json_array output = items_at(response, "output");
    oa_str status = text_at(response, "status");
    note_identity(self, response);
    if (has_type(event, "response.output_text.delta"))
        extend_text(self, 0, SLOT_TEXT, text_at(event, "delta"));
    if (has_type(event, "response.output_item.done")) {
        self->count = 0;
        messages_add(messages, oa_json_get(event, "item"), self->arena);
    }
    if (output.count > 0)
        self->count = messages->count = 0;
    for (size_t i = 0; i < output.count; i++)
        messages_add(messages, &output.items[i], self->arena);
    if (!oa_str_is(status, "in_progress") && !oa_str_is(status, "queued"))
        note_finish(self, status);
}

static void read_anthropic(assembly *self, const oa_json *event)
{
    static const char *const fragments[] = {"text", "thinking", "partial_json"};
    const oa_json *delta = oa_json_get(event, "delta");
    int64_t slot = count_at(event, "index");
    if (has_type(event, "message")) {
        note_identity(self, event);
        messages_add(&self->turn->response_messages, event, self->arena);
        note_finish(self, text_at(event, "stop_reason"));
    } else if (has_type(event, "content_block_start")) {
        message_part block = messages_read_block(oa_json_get(event, "content_block"), self->arena);
        extend(self, 0, slot, block, block.text);
    } else if (has_type(event, "content_block_delta")) {
        for (size_t i = 0; i < OA_COUNT(fragments); i++)
            extend(self, 0, slot, (message_part){0}, text_at(delta, fragments[i]));
    } else {
        note_identity(self, oa_json_get(event, "message"));
        note_finish(self, text_at(delta, "stop_reason"));
    }
}

static bool read_event(void *context, oa_str data, bool is_error, oa_error *error)
{
    assembly *self = context;
    const oa_json *event = is_error ? NULL : oa_json_parse(data, self->arena, error);
    if (self->dialect == DIALECT_CHAT)
        read_chat(self, event);
    else if (self->dialect == DIALECT_RESPONSES)
        read_responses(self, event);
    else
        read_anthropic(self, event);
    return true;
}

static message_part finish_draft(draft *grown)
{
    if (grown->text.len > 0)
        *(grown->part.tool_call ? &grown->part.tool_call->arguments : &grown->part.text) = oa_buf_str(&grown->text);
    return grown->part;
}

/* One message for each choice. */
static void gather_drafts(assembly *self)
{
    for (size_t first = 0; first < self->count; first++) {
        host_recorder_message message = {.role = HOST_RECORDER_MESSAGE_ROLE_ASSISTANT};
        for (size_t i = first; i < self->count; i++) {
            draft *grown = &self->items[i];
            if (grown->part.type && grown->choice == self->items[first].choice) {
                OA_APPEND(self->arena, &message.parts, finish_draft(grown));
                grown->part.type = 0;
            }
        }
        if (message.parts.count > 0)
            OA_APPEND(self->arena, &self->turn->response_messages, message);
    }
}

void reply_assemble(dialect spoken, oa_str bytes, oa_arena *arena, host_recorder_turn_event *turn)
{
    assembly self = {.dialect = spoken, .arena = arena, .turn = turn};
    event_reader reader;
    oa_error not_json;
    event_reader_init(&reader, arena, read_event, &self);
    if (event_reader_feed(&reader, bytes, &not_json))
        event_reader_finish(&reader, &not_json);
    gather_drafts(&self);
}
