#include "engine/model/worker/primer.h"

#include "engine/model/worker/scenes.h"
#include "engine/model/worker/schema.h"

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

worker_message_list primer_examples(worker_tool_list tools, oa_arena *arena)
{
    worker_message_list messages = {0};
    scene_list scenes = scenes_for(tools, arena);
    for (scene *each = scenes.items; each < scenes.items + scenes.count; each++) {
        OA_APPEND(arena, &messages, {.role = WORKER_MESSAGE_ROLE_USER, .text = each->request});
        if (each->call.name.ptr) {
            worker_call_list calls = {.items = &each->call, .count = 1};
            OA_APPEND(arena, &messages, {.role = WORKER_MESSAGE_ROLE_ASSISTANT, .calls = calls});
            OA_APPEND(arena, &messages, {.role = WORKER_MESSAGE_ROLE_TOOL, .text = each->result});
        }
        OA_APPEND(arena, &messages, {.role = WORKER_MESSAGE_ROLE_ASSISTANT, .text = each->answer});
    }
    return messages;
}
