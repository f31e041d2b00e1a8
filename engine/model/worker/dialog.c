#include "engine/model/worker/dialog.h"

#include "engine/model/worker/primer.h"
#include "openai_types.h"

typedef struct dialog {
    const dialog_style *style;
    dialog_turn_list turns;
    oa_arena *arena;
} dialog;

/* Many templates need the roles to alternate, so messages in a row with one role share a turn. */
static oa_buf *speak_as(dialog *self, worker_message_role role, const char *separator)
{
    dialog_turn *turn = self->turns.count > 0 ? &self->turns.items[self->turns.count - 1] : NULL;
    if (turn && turn->role == role) {
        oa_buf_puts(&turn->text, separator);
        return &turn->text;
    }
    turn = OA_PUSH(self->arena, &self->turns);
    *turn = (dialog_turn){.role = role, .text = {.arena = self->arena}};
    return &turn->text;
}

static void add_text(const dialog *self, oa_buf *out, oa_str text)
{
    self->style->add_text(self->style->context, text, out);
}

/* Compact JSON with a space after each colon and comma, which is how models write it. */
static oa_str spaced(oa_str json, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    bool in_string = false;
    for (size_t i = 0; i < json.len; i++) {
        char byte = json.ptr[i];
        oa_buf_putc(&out, byte);
        if (byte == '\\')
            oa_buf_putc(&out, json.ptr[++i]);
        else if (byte == '"')
            in_string = !in_string;
        else if (!in_string && (byte == ':' || byte == ','))
            oa_buf_putc(&out, ' ');
    }
    return oa_buf_str(&out);
}

static void add_call(const dialog *self, oa_buf *out, const worker_call *call)
{
    oa_buf_puts(out, out->len > 0 ? "\n" CALL_OPEN "\n" : CALL_OPEN "\n");
    add_text(self, out, spaced(worker_call_encode(call, self->arena), self->arena));
    oa_buf_puts(out, "\n" CALL_CLOSE);
}

/* A model that has not been trained on the tags copies them into its answer. */
static void add_result(dialog *self, oa_str result)
{
    oa_buf *out = speak_as(self, WORKER_MESSAGE_ROLE_USER, "\n");
    oa_buf_puts(out, self->style->knows_calls ? "<tool_response>\n" : "Result:\n");
    add_text(self, out, result);
    oa_buf_puts(out, self->style->knows_calls ? "\n</tool_response>" : "");
}

static void add_messages(dialog *self, const worker_message *messages, size_t count)
{
    for (const worker_message *message = messages; count > 0; message++, count--) {
        if (message->role == WORKER_MESSAGE_ROLE_TOOL) {
            add_result(self, message->text);
            continue;
        }
        oa_buf *out = speak_as(self, message->role, "\n\n");
        add_text(self, out, message->text);
        for (size_t i = 0; i < message->calls.count; i++)
            add_call(self, out, &message->calls.items[i]);
    }
}

/* The form that models which know CALL_OPEN were trained on. */
static void add_signatures(const dialog *self, oa_buf *out, worker_tool_list tools)
{
    oa_buf_puts(out, "<tools>\n");
    for (const worker_tool *tool = tools.items; tool < tools.items + tools.count; tool++) {
        const oa_json *parameters = tool->parameters ? tool->parameters : &openai_upstream_no_arguments_schema;
        openai_upstream_tool signature = {
            .function = {.name = tool->name, .description = tool->description, .parameters = parameters},
        };
        add_text(self, out, spaced(openai_upstream_tool_encode(&signature, self->arena), self->arena));
        oa_buf_putc(out, '\n');
    }
    oa_buf_puts(out, "</tools>\n");
}

static void add_tools(dialog *self, worker_tool_list tools)
{
    oa_buf *out = speak_as(self, WORKER_MESSAGE_ROLE_SYSTEM, "\n\n");
    oa_buf_puts(out, "You can call these tools:\n");
    if (self->style->knows_calls)
        add_signatures(self, out, tools);
    else
        add_text(self, out, primer_tool_list(tools, self->arena));
    oa_buf_puts(out, "\nTo call one, reply with:\n" CALL_OPEN "\n{\"name\": NAME, \"arguments\": {...}}\n" CALL_CLOSE
                     "\nIf you need no tool, just answer.");
    if (!self->style->knows_calls) {
        worker_message_list examples = primer_examples(tools, self->arena);
        add_messages(self, examples.items, examples.count);
    }
}

dialog_turn_list dialog_compose(const worker_chat *chat, const dialog_style *style, oa_arena *arena)
{
    dialog self = {.style = style, .arena = arena};
    size_t opening = 0;
    while (opening < chat->messages.count && chat->messages.items[opening].role == WORKER_MESSAGE_ROLE_SYSTEM)
        opening++;
    add_messages(&self, chat->messages.items, opening);
    if (chat->tools.count > 0)
        add_tools(&self, chat->tools);
    add_messages(&self, chat->messages.items + opening, chat->messages.count - opening);
    return self.turns;
}
