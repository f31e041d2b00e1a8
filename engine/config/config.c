#include "engine/config/config.h"

#include "engine/base/keychain.h"
#include "engine/config/layer.h"

#include <stdlib.h>

static control_serve_settings defaults(oa_arena *arena)
{
    control_serve_settings settings = {0};
    const oa_json *properties = oa_json_get(&control_serve_settings_schema, "properties");
    oa_decoder decoder = {.arena = arena};
    for (size_t i = 0; i < control_serve_settings_descriptor.field_count; i++) {
        const oa_field *field = &control_serve_settings_descriptor.fields[i];
        oa_decoder_bind_field(&decoder, field, oa_json_get(oa_json_find(properties, field->name), "default"),
                              &settings);
    }
    return settings;
}

static void lay_over(control_serve_settings *settings, const control_serve_settings *layer)
{
    /* Each pair is one choice, so a layer that makes it undoes the one below. */
    if (layer->embedding_model.ptr || layer->upstream_embedding_model.ptr)
        settings->embedding_model = settings->upstream_embedding_model = (oa_str){0};
    if (layer->model.ptr || layer->upstream.ptr)
        settings->model = settings->upstream = (oa_str){0};
    for (size_t i = 0; i < control_serve_settings_descriptor.field_count; i++) {
        const oa_field *field = &control_serve_settings_descriptor.fields[i];
        if (oa_field_is_present(field, layer))
            memcpy((char *)settings + field->offset, (const char *)layer + field->offset, oa_ref_size(field->ref));
    }
}

static bool lay_environment_over(control_serve_settings *settings, oa_arena *arena, oa_error *error)
{
    oa_str token = oa_str_trim(oa_cstr(getenv(CONFIG_TOKEN_VARIABLE)));
    if (!layer_token_is_usable(token))
        return oa_fail(error, OA_ERROR_INVALID, CONFIG_TOKEN_VARIABLE " " TOKEN_RULE);
    if (token.len > 0)
        settings->auth_token = oa_str_copy(arena, token);
    return true;
}

static bool take_stored_token(const char *home, control_serve_settings *settings, oa_arena *arena, oa_error *error)
{
    oa_str token;
    oa_error reading;
    if (!keychain_get(home, CONFIG_TOKEN_KEY, arena, &token, &reading))
        return reading.kind == OA_ERROR_NOT_FOUND || oa_fail(error, reading.kind, "%s", reading.message);
    if (!layer_token_is_usable(token))
        return oa_fail(error, OA_ERROR_INVALID, "the stored token " TOKEN_RULE "; run `conifer token --rotate`");
    settings->auth_token = token;
    return true;
}

/* Either of `bind` and `host` implies the other. */
static bool settle_address(control_serve_settings *settings, oa_error *error)
{
    if (!settings->host.ptr && settings->bind == CONTROL_SERVE_SETTINGS_BIND_LAN)
        settings->host = OA_STR("0.0.0.0");
    if (!settings->host.ptr || oa_str_is(settings->host, "localhost"))
        settings->host = OA_STR("127.0.0.1");

    bool is_loopback = oa_str_starts_with(settings->host, "127.");
    if (!settings->bind)
        settings->bind = is_loopback ? CONTROL_SERVE_SETTINGS_BIND_LOOPBACK : CONTROL_SERVE_SETTINGS_BIND_LAN;
    if (settings->bind == CONTROL_SERVE_SETTINGS_BIND_LOOPBACK && !is_loopback)
        return oa_fail(error, OA_ERROR_INVALID, "bind is loopback, but the host %s is not a loopback address",
                       settings->host.ptr);
    return true;
}

/* No shell has seen a path in the file, or one after `--root=`. */
static oa_str expand_tilde(oa_str path, oa_arena *arena)
{
    const char *user_home = getenv("HOME");
    if (user_home && (oa_str_is(path, "~") || oa_str_starts_with(path, "~/")))
        return oa_str_format(arena, "%s%s", user_home, path.ptr + 1);
    return path;
}

bool config_load(const char *home, const control_serve_settings *flags, oa_arena *arena, control_config *config,
                 oa_error *error)
{
    if ((flags && !layer_check_flags(flags, arena, error)) ||
        !layer_read_file(oa_str_format(arena, "%s/config.toml", home).ptr, arena, config, error))
        return false;

    control_serve_settings settings = defaults(arena);
    lay_over(&settings, config->serve);
    if (!lay_environment_over(&settings, arena, error))
        return false;
    if (flags)
        lay_over(&settings, flags);
    if ((!settings.auth_token.ptr && !take_stored_token(home, &settings, arena, error)) ||
        !settle_address(&settings, error))
        return false;
    settings.root = expand_tilde(settings.root, arena);
    settings.model = expand_tilde(settings.model, arena);
    settings.embedding_model = expand_tilde(settings.embedding_model, arena);
    config->serve = oa_arena_copy(arena, &settings, sizeof settings);
    return true;
}
