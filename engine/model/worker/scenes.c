#include "engine/model/worker/scenes.h"

#include "engine/model/worker/schema.h"

#include <ctype.h>
#include <sys/param.h>

/* The later a scene comes, the more it weighs. */
static const struct script {
    const char *request;
    const char *tool; /* NULL for none */
    const char *path;
    const char *content; /* may be NULL */
    const char *result;
    const char *answer;
} scripts[] = {
    {"What files are in this folder?", "list_dir", ".", NULL, "app.ini\ndocs/", "The files are app.ini and docs."},
    {"Create a file called bye.txt that says See you.", "write_file", "bye.txt", "See you.", "Done.",
     "I wrote bye.txt."},
    {"Read docs/plan.md and tell me who drives.", "read_file", "docs/plan.md", NULL, "We leave at nine. Ann drives.",
     "Ann drives."},
    {"What is 2 + 3?", NULL, NULL, NULL, NULL, "2 + 3 is 5."},
    {"What color is set in app.ini?", "read_file", "app.ini", NULL, "color = red\nsize = 4", "The color is red."},
};

static oa_json_member text_member(const char *key, const char *text)
{
    return (oa_json_member){oa_cstr(key), {.kind = OA_JSON_STRING, .string = oa_cstr(text)}};
}

static scene scene_of(const struct script *script, oa_arena *arena)
{
    oa_json_member members[] = {text_member("path", script->path), text_member("content", script->content)};
    oa_json arguments = {
        .kind = OA_JSON_OBJECT,
        .object = {oa_arena_copy(arena, members, sizeof members), script->content ? 2 : 1},
    };
    return (scene){
        .request = oa_cstr(script->request),
        .call = {.name = oa_cstr(script->tool), .arguments = oa_arena_copy(arena, &arguments, sizeof arguments)},
        .result = oa_cstr(script->result),
        .answer = oa_cstr(script->answer),
    };
}

static bool can_play(worker_tool_list tools, const struct script *script)
{
    for (size_t i = 0; i < tools.count && script->tool; i++) {
        const oa_json *properties = oa_json_get(tools.items[i].parameters, "properties");
        if (oa_str_is(tools.items[i].name, script->tool))
            return oa_json_get(properties, "path") && (!script->content || oa_json_get(properties, "content"));
    }
    return !script->tool;
}

/* What made-up scenes are filled in with. They differ, so that a model learns to copy the user's words and not these.
 */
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

static scene made_up(const worker_tool *tool, struct filler filler, oa_arena *arena)
{
    worker_call call = {.name = tool->name, .arguments = example_arguments(tool->parameters, filler.word, arena)};
    return (scene){
        .request = example_request(&call, arena),
        .call = call,
        .result = oa_cstr(filler.result),
        .answer = oa_str_format(arena, "It says: %s", filler.result),
    };
}

scene_list scenes_for(worker_tool_list tools, oa_arena *arena)
{
    scene_list scenes = {0};
    bool shows_a_call = false;
    for (size_t i = 0; i < OA_COUNT(scripts); i++) {
        if (!can_play(tools, &scripts[i]))
            continue;
        OA_APPEND(arena, &scenes, scene_of(&scripts[i], arena));
        shows_a_call |= scripts[i].tool != NULL;
    }
    for (size_t i = shows_a_call ? 0 : MIN(tools.count, OA_COUNT(fillers)); i-- > 0;)
        OA_APPEND(arena, &scenes, made_up(&tools.items[i], fillers[i], arena));
    return scenes;
}
