/* Reads a checkpoint's settings. */
#include "engine/model/pull/checkpoint.h"

#include "oa/file.h"

#define MAX_SETTING_BYTES ((size_t)64 << 20)

#define CONFIG "config.json"
#define TOKENIZER "tokenizer.json"
#define TOKENIZER_CONFIG "tokenizer_config.json"
#define CHAT_TEMPLATE "chat_template.jinja"

bool checkpoint_is_setting(oa_str name)
{
    return oa_str_is(name, CONFIG) || oa_str_is(name, TOKENIZER) || oa_str_is(name, TOKENIZER_CONFIG) ||
           oa_str_is(name, CHAT_TEMPLATE);
}

bool checkpoint_is_weights(oa_str name)
{
    return oa_str_is(name, "model.safetensors") ||
           (oa_str_starts_with(name, "model-") && oa_str_ends_with(name, ".safetensors") &&
            !memchr(name.ptr, '/', name.len));
}

/* A missing file leaves `text` absent. */
static bool read_text(const char *folder, const char *name, oa_arena *arena, oa_str *text, oa_error *error)
{
    *text = (oa_str){0};
    return oa_file_read(oa_str_format(arena, "%s/%s", folder, name).ptr, MAX_SETTING_BYTES, arena, text, error) ||
           error->kind == OA_ERROR_NOT_FOUND;
}

static bool read_json(const char *folder, const char *name, const oa_type *type, oa_arena *arena, void *out,
                      oa_error *error)
{
    oa_str text;
    if (!read_text(folder, name, arena, &text, error))
        return false;
    if (!text.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "the checkpoint has no %s", name);
    return oa_decode_text(type, text, arena, out, error) || oa_fail_context(error, "%s", name);
}

static bool check_architecture(const char *folder, oa_arena *arena, oa_error *error)
{
    hub_architecture architecture;
    if (!read_json(folder, CONFIG, &hub_architecture_descriptor, arena, &architecture, error))
        return false;
    return oa_str_is(architecture.model_type, "llama") ||
           oa_fail(error, OA_ERROR_INVALID,
                   "its architecture is %.80s, and only llama can be converted; pull a GGUF repository of this model",
                   architecture.model_type.ptr);
}

static oa_str default_template(const hub_chat_template *templates)
{
    if (!templates)
        return (oa_str){0};
    if (templates->which == HUB_CHAT_TEMPLATE_IS_STRING)
        return templates->string;
    for (size_t i = 0; i < templates->array.count; i++) {
        if (oa_str_is(templates->array.items[i].name, "default"))
            return templates->array.items[i].template_;
    }
    return (oa_str){0};
}

bool checkpoint_read(const char *folder, oa_arena *arena, checkpoint *out, oa_error *error)
{
    out->folder = folder;
    if (!check_architecture(folder, arena, error) ||
        !read_json(folder, CONFIG, &hub_config_descriptor, arena, &out->config, error) ||
        !read_json(folder, TOKENIZER, &hub_tokenizer_descriptor, arena, &out->tokenizer, error) ||
        !read_json(folder, TOKENIZER_CONFIG, &hub_tokenizer_config_descriptor, arena, &out->tokenizer_config, error) ||
        !read_text(folder, CHAT_TEMPLATE, arena, &out->chat_template, error))
        return false;
    out->chat_template = oa_str_skip_bom(out->chat_template);
    if (!out->chat_template.ptr)
        out->chat_template = default_template(out->tokenizer_config.chat_template);
    return true;
}
