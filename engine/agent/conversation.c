/* Building and shrinking a turn's messages. */
#include "engine/agent/conversation.h"

/* A small, slow model reads these on every turn, so each word has to earn its place. */
#define DEFAULT_PERSONA "You are a helpful assistant."
#define TOOL_ADVICE "Use a tool when you need one. Paths are relative."
#define CUT_NOTE "\n[the rest was cut to fit your context]"

#define SHORTEST_RESULT 128

static void add(conversation *self, model_message message)
{
    OA_APPEND(self->arena, &self->messages, message);
}

void conversation_begin(conversation *self, oa_str persona, bool has_tools, oa_str task, oa_arena *arena)
{
    *self = (conversation){.arena = arena};
    oa_buf system = {.arena = arena};
    oa_buf_add(&system, persona.len > 0 ? persona : OA_STR(DEFAULT_PERSONA));
    if (has_tools)
        oa_buf_puts(&system, "\n" TOOL_ADVICE);
    add(self, (model_message){.role = MODEL_ROLE_SYSTEM, .text = oa_buf_str(&system)});
    add(self, (model_message){.role = MODEL_ROLE_USER, .text = task});
}

void conversation_add_calls(conversation *self, const model_reply *reply)
{
    add(self, (model_message){.role = MODEL_ROLE_ASSISTANT, .text = reply->text, .tool_calls = reply->tool_calls});
}

void conversation_add_result(conversation *self, const model_tool_call *call, oa_str text)
{
    OA_APPEND(
        self->arena, &self->results,
        (conversation_result){.message = self->messages.count, .tool = call->name, .whole = text, .shown = text.len});
    add(self, (model_message){.role = MODEL_ROLE_TOOL, .text = text, .tool_call_id = call->id});
}

static void cut(conversation *self, conversation_result *result, size_t limit)
{
    oa_buf text = {.arena = self->arena};
    oa_buf_add(&text, oa_utf8_truncate(result->whole, limit));
    oa_buf_puts(&text, CUT_NOTE);
    self->messages.items[result->message].text = oa_buf_str(&text);
    result->shown = limit;
}

bool conversation_shrink(conversation *self, oa_str_list *newly_cut)
{
    size_t limit = 0;
    for (size_t i = 0; i < self->results.count; i++)
        if (self->results.items[i].shown / 2 > limit)
            limit = self->results.items[i].shown / 2;
    if (limit < SHORTEST_RESULT)
        return false;
    for (size_t i = 0; i < self->results.count; i++) {
        conversation_result *result = &self->results.items[i];
        if (result->shown <= limit)
            continue;
        if (result->shown == result->whole.len)
            OA_APPEND(self->arena, newly_cut, result->tool);
        cut(self, result, limit);
    }
    return true;
}
