/* Lists the changes between two contracts. contracts/codegen.yaml has the shape of the JSON. */
#include "codegen/diff/diff.h"
#include "codegen/verbs/verbs.h"

#include <stdio.h>

static oa_json text_value(const char *text)
{
    return (oa_json){.kind = OA_JSON_STRING, .string = oa_cstr(text)};
}

static oa_json flag_value(bool flag)
{
    return (oa_json){.kind = OA_JSON_BOOL, .boolean = flag};
}

/* The generator cannot be built from its own output, so this one shape is put together from generic values. */
static oa_json to_json(sources *from, const change *found)
{
    position at = sources_position(from, found->at);
    oa_json_member members[] = {
        {OA_STR("kind"), text_value(found->impact == IMPACT_BREAKING ? "breaking" : "additive")},
        {OA_STR("warning"), flag_value(found->impact == IMPACT_WARNING || found->impact == IMPACT_RENAMING)},
        {OA_STR("place"), text_value(found->place)},
        {OA_STR("message"), text_value(found->message)},
        {OA_STR("in_requests"), flag_value(found->sides & SIDE_REQUEST)},
        {OA_STR("in_replies"), flag_value(found->sides & SIDE_REPLY)},
        {OA_STR("file"), text_value(at.file->path)},
        {OA_STR("line"), {.kind = OA_JSON_INTEGER, .integer = at.line}},
        {OA_STR("column"), {.kind = OA_JSON_INTEGER, .integer = at.column}},
    };
    return (oa_json){.kind = OA_JSON_OBJECT,
                     .object = {oa_arena_copy(from->arena, members, sizeof members), OA_COUNT(members)}};
}

static void print_json(sources *from, change_list changes, size_t breaking)
{
    oa_json *items = OA_NEW_ARRAY(from->arena, oa_json, changes.count);
    for (size_t i = 0; i < changes.count; i++)
        items[i] = to_json(from, changes.items[i]);
    oa_json_member members[] = {
        {OA_STR("breaking"), flag_value(breaking > 0)},
        {OA_STR("changes"), {.kind = OA_JSON_ARRAY, .array = {items, changes.count}}},
    };
    oa_buf out = {.arena = from->arena};
    oa_json_write_indented(&out, &(oa_json){.kind = OA_JSON_OBJECT, .object = {members, OA_COUNT(members)}});
    puts(oa_buf_str(&out).ptr);
}

static void print_lines(sources *from, change_list changes, size_t breaking)
{
    for (size_t i = 0; i < changes.count; i++)
        printf("%s: %s\n", sources_place(from, changes.items[i]->at), diff_describe(changes.items[i], from->arena));
    if (changes.count == 0)
        puts("The wire is the same.");
    else
        printf("%zu %s, of which %zu can break a client.\n", changes.count, changes.count == 1 ? "change" : "changes",
               breaking);
}

verdict verb_diff(const invocation *call)
{
    call->sources->quiet = true;
    api *before = api_load_whole(call->sources, call->operands[0]);
    api *after = before ? api_load_whole(call->sources, call->operands[1]) : NULL;
    verdict result = VERDICT_UNUSABLE;
    if (after) {
        change_list changes = diff_contracts(before, after);
        size_t breaking = 0;
        while (breaking < changes.count && changes.items[breaking]->impact == IMPACT_BREAKING)
            breaking++;
        (call->json ? print_json : print_lines)(call->sources, changes, breaking);
        result = breaking > 0 ? VERDICT_NO : VERDICT_YES;
    }
    api_release(before);
    api_release(after);
    return result;
}
