/* Runs a JSON value through the very descriptors that `generate` would print. */
#include "codegen/verbs/verbs.h"
#include "oa/file.h"

#include <stdio.h>
#include <unistd.h>

static bool read_input(const char *path, oa_arena *arena, oa_str *text)
{
    oa_error error;
    bool is_read = strcmp(path, "-") == 0
                       ? oa_file_read_fd(STDIN_FILENO, "standard input", SOURCES_MAX_FILE_SIZE, arena, text, &error)
                       : oa_file_read(path, SOURCES_MAX_FILE_SIZE, arena, text, &error);
    return is_read || complain("%s", error.message);
}

static verdict judge(oa_ref ref, const char *path, oa_arena *arena)
{
    oa_str text;
    oa_error error;
    if (!read_input(path, arena, &text))
        return VERDICT_UNUSABLE;
    const oa_json *value = oa_json_parse(text, arena, &error);
    if (!value) {
        complain("%s: %s", path, error.message);
        return VERDICT_UNUSABLE;
    }

    oa_decoder decoder = {.arena = arena};
    void *slot = oa_arena_array(arena, 1, oa_ref_size(ref));
    oa_buf out = {.arena = arena};
    bool is_valid = oa_decoder_bind(&decoder, ref, value, slot);
    if (is_valid) {
        oa_encode_ref(ref, slot, &out);
        oa_buf_putc(&out, '\n');
    }
    for (size_t i = 0; i < decoder.violations.count; i++) {
        oa_json_write_string(&out, decoder.violations.items[i].path);
        oa_buf_printf(&out, ": %s\n", decoder.violations.items[i].message.ptr);
    }
    fputs(oa_buf_str(&out).ptr, stdout);
    return is_valid ? VERDICT_YES : VERDICT_NO;
}

verdict verb_validate(const invocation *call)
{
    const char *path = call->operands[0];
    const oa_json *root = sources_load(call->sources, path);
    if (!root)
        return VERDICT_UNUSABLE;
    if (!call->schema && oa_json_get(root, "openapi")) {
        complain("%s is a contract, so say which of its schemas with --schema NAME", path);
        return VERDICT_UNUSABLE;
    }
    api *contract = call->schema ? api_load(call->sources, path) : api_load_schema(call->sources, path);
    const api_schema *schema = contract ? api_find_schema(contract, oa_cstr(call->schema)) : NULL;
    if (contract && !schema)
        complain("%s has no schema %s under components/schemas", path,
                 sources_quote(call->sources, oa_cstr(call->schema)));
    verdict result = schema ? judge(schema->ref, call->operands[1], call->sources->arena) : VERDICT_UNUSABLE;
    api_release(contract);
    return result;
}
