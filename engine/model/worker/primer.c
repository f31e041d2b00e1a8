#include "engine/model/worker/primer.h"

#include "engine/model/worker/schema.h"

#include <ctype.h>
#include <sys/param.h>

static void add_type(oa_buf *out, const oa_json *schema);

/* A string, the usual type, goes without saying. */
static void add_members(oa_buf *out, const oa_json *schema)
{
    oa_json_object properties = schema_properties(schema);
    for (size_t i = 0; i < properties.count; i++) {
        const oa_json_member *property = &properties.members[i];
        oa_buf_printf(out, "%s%.*s%s", i > 0 ? ", " : "", OA_STR_ARG(property->key),
                      schema_requires(schema, property->key) ? "" : "?");
        if (schema_kinds(&property->value) != OA_JSON_STRING || oa_json_get(&property->value, "enum")) {
            oa_buf_puts(out, ": ");
            add_type(out, &property->value);
        }
    }
}

static void add_type(oa_buf *out, const oa_json *schema)
{
    oa_json_array values = oa_json_items(oa_json_get(schema, "enum"));
    oa_str name = oa_json_string(oa_json_get(schema, "type"));
    if (values.count > 0) {
        for (size_t i = 0; i < values.count; i++)
            oa_buf_printf(out, "%s%s", i > 0 ? "|" : "", oa_json_text(&values.items[i], out->arena).ptr);
    } else if (oa_str_is(name, "array")) {
        add_type(out, oa_json_get(schema, "items"));
        oa_buf_puts(out, "[]");
    } else if (schema_properties(schema).count > 0) {
        oa_buf_putc(out, '{');
        add_members(out, schema);
        oa_buf_putc(out, '}');
    } else {
        oa_buf_add(out, name.len > 0 ? name : OA_STR("any"));
    }
}

static void add_argument_notes(oa_buf *out, const oa_json *schema)
{
    oa_json_object properties = schema_properties(schema);
    for (size_t i = 0; i < properties.count; i++) {
        oa_str note = oa_str_trim(oa_json_string(oa_json_get(&properties.members[i].value, "description")));
        if (note.len > 0)
            oa_buf_printf(out, " %.*s: %.*s", OA_STR_ARG(properties.members[i].key), OA_STR_ARG(note));
    }
}

oa_str primer_tool_list(worker_tool_list tools, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    for (size_t i = 0; i < tools.count; i++) {
        const worker_tool *tool = &tools.items[i];
        oa_buf_printf(&out, "%.*s(", OA_STR_ARG(tool->name));
        add_members(&out, tool->parameters);
        oa_buf_printf(&out, "): %.*s", OA_STR_ARG(oa_str_trim(tool->description)));
        add_argument_notes(&out, tool->parameters);
        oa_buf_putc(&out, '\n');
    }
    return oa_buf_str(&out);
}

/* What the examples are filled in with. They differ, so that a model learns to copy the user's words and not these. */
static const struct filler {
    const char *word;
    const char *result;
} fillers[] = {{"todo.md", "Buy milk."}, {"lib", "a.c b.c"}};

static oa_json example_value(const oa_json *schema, const char *word, oa_arena *arena)
{
    oa_json_array given = oa_json_items(oa_json_get(schema, "enum"));
    unsigned kinds = schema_kinds(schema);
    if (given.count > 0)
        return given.items[0];
    if (kinds & OA_JSON_STRING)
        return (oa_json){.kind = OA_JSON_STRING, .string = oa_cstr(word)};
    if (kinds & OA_JSON_NUMERIC)
        return (oa_json){.kind = OA_JSON_INTEGER, .integer = 1};
    if (kinds & OA_JSON_ARRAY) {
        oa_json item = example_value(oa_json_get(schema, "items"), word, arena);
        return (oa_json){.kind = OA_JSON_ARRAY, .array = {oa_arena_copy(arena, &item, sizeof item), 1}};
    }
    return kinds & OA_JSON_BOOL ? (oa_json){.kind = OA_JSON_BOOL} : (oa_json){.kind = OA_JSON_OBJECT};
}

/* The required arguments, and the first in any case. */
static const oa_json *example_arguments(const oa_json *schema, const char *word, oa_arena *arena)
{
    oa_json_object properties = schema_properties(schema);
    oa_json_member *members = OA_NEW_ARRAY(arena, oa_json_member, properties.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < properties.count; i++) {
        const oa_json_member *property = &properties.members[i];
        if (i == 0 || schema_requires(schema, property->key))
            members[count++] = (oa_json_member){property->key, example_value(&property->value, word, arena)};
    }
    oa_json arguments = {.kind = OA_JSON_OBJECT, .object = {members, count}};
    return oa_arena_copy(arena, &arguments, sizeof arguments);
}

/* The call in words, as in "Read file todo.md". */
static oa_str example_request(const worker_call *call, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    for (size_t i = 0; i < call->name.len; i++) {
        unsigned char byte = (unsigned char)call->name.ptr[i];
        oa_buf_putc(&out, (char)(ispunct(byte) ? ' ' : i == 0 ? toupper(byte) : byte));
    }
    oa_json_object arguments = oa_json_members(call->arguments);
    for (size_t i = 0; i < arguments.count; i++) {
        const oa_json *value = &arguments.members[i].value;
        oa_buf_putc(&out, ' ');
        oa_buf_add(&out, value->kind == OA_JSON_STRING ? value->string : oa_json_text(value, arena));
    }
    return oa_buf_str(&out);
}

static worker_message *say(worker_message_list *messages, worker_message_role role, oa_str text, oa_arena *arena)
{
    OA_APPEND(arena, messages, (worker_message){.role = role, .text = text});
    return &messages->items[messages->count - 1];
}

static void add_example(worker_message_list *messages, const worker_tool *tool, struct filler filler, oa_arena *arena)
{
    worker_call call = {.name = tool->name, .arguments = example_arguments(tool->parameters, filler.word, arena)};
    say(messages, WORKER_MESSAGE_ROLE_USER, example_request(&call, arena), arena);
    worker_message *calling = say(messages, WORKER_MESSAGE_ROLE_ASSISTANT, OA_STR(""), arena);
    OA_APPEND(arena, &calling->calls, call);
    say(messages, WORKER_MESSAGE_ROLE_TOOL, oa_cstr(filler.result), arena);
    say(messages, WORKER_MESSAGE_ROLE_ASSISTANT, oa_str_format(arena, "It says: %s", filler.result), arena);
}

/* The last example weighs most, so it goes to the first tool. */
worker_message_list primer_examples(worker_tool_list tools, oa_arena *arena)
{
    worker_message_list messages = {0};
    say(&messages, WORKER_MESSAGE_ROLE_USER, OA_STR("What is 2 + 3?"), arena);
    say(&messages, WORKER_MESSAGE_ROLE_ASSISTANT, OA_STR("2 + 3 is 5."), arena);
    for (size_t i = MIN(tools.count, OA_COUNT(fillers)); i-- > 0;)
        add_example(&messages, &tools.items[i], fillers[i], arena);
    return messages;
}
