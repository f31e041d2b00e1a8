#include "engine/config/layer.h"

#include "engine/base/toml.h"
#include "engine/text/text.h"
#include "oa/file.h"
#include "oa/http.h"

#include <arpa/inet.h>

bool layer_token_is_usable(oa_str token)
{
    for (size_t i = 0; i < token.len; i++) {
        if (token.ptr[i] <= ' ' || token.ptr[i] > '~')
            return false;
    }
    return true;
}

static bool is_address(oa_str text)
{
    struct in_addr address;
    return oa_str_is(text, "localhost") || inet_pton(AF_INET, text.ptr, &address) == 1;
}

static bool is_host_name(oa_str text, oa_arena *arena)
{
    (void)arena;
    return text.len > 0 && !strpbrk(text.ptr, ":/* ");
}

static bool is_origin(oa_str text, oa_arena *arena)
{
    oa_url url;
    oa_error ignored;
    return !strchr(text.ptr, '*') && oa_url_parse(text.ptr, arena, &url, &ignored) && oa_str_is(url.path, "/") &&
           !url.query.ptr && !url.has_user;
}

static bool all_are(bool (*is_good)(oa_str, oa_arena *), oa_str_list list, oa_arena *arena)
{
    for (size_t i = 0; i < list.count; i++) {
        if (!is_good(list.items[i], arena))
            return false;
    }
    return true;
}

static void require(bool holds, const char *path, const char *message, oa_decoder *faults)
{
    if (!holds)
        OA_APPEND(faults->arena, &faults->violations, (oa_violation){oa_cstr(path), oa_cstr(message)});
}

/* The rules that a schema cannot state, or not in words that help. */
static bool check_serve(const control_serve_settings *serve, oa_arena *arena, oa_error *error)
{
    oa_decoder faults = {.arena = arena};
    require(!serve->model.ptr || !serve->upstream.ptr, "/serve/upstream", "cannot be set together with a model",
            &faults);
    require(!serve->host.ptr || is_address(serve->host), "/serve/host", "must be an IPv4 address of this machine",
            &faults);
    require(layer_token_is_usable(serve->auth_token), "/serve/auth_token", TOKEN_RULE, &faults);
    require(all_are(is_host_name, serve->allowed_hosts, arena), "/serve/allowed_hosts",
            "must hold whole names without a scheme or a port, such as conifer.example.com", &faults);
    require(all_are(is_origin, serve->allowed_origins, arena), "/serve/allowed_origins",
            "must hold whole origins without a path, such as http://localhost:3000", &faults);
    return oa_decoder_finish(&faults, error);
}

bool layer_check_flags(const control_serve_settings *flags, oa_arena *arena, oa_error *error)
{
    control_config config = {.serve = oa_arena_copy(arena, flags, sizeof *flags)};
    if (oa_validate(&control_config_descriptor, control_config_to_json(&config, arena), arena, error) &&
        check_serve(flags, arena, error))
        return true;

    oa_violation first = error->violations.items[0];
    oa_buf flag = {.arena = arena};
    for (size_t i = strlen("/serve/"); i < first.path.len && first.path.ptr[i] != '/'; i++)
        oa_buf_putc(&flag, first.path.ptr[i] == '_' ? '-' : first.path.ptr[i]);
    return oa_fail(error, OA_ERROR_INVALID, "--%s %.*s", oa_buf_str(&flag).ptr, OA_STR_ARG(first.message));
}

static oa_str_list keys_of(const oa_type *table, oa_arena *arena)
{
    oa_str_list keys = {0};
    for (size_t i = 0; i < table->field_count; i++)
        OA_APPEND(arena, &keys, table->fields[i].name);
    return keys;
}

/* What the writer of an unknown key probably meant. Empty for any other fault. */
static const char *hint_for(oa_str pointer, oa_arena *arena)
{
    bool in_serve = oa_str_starts_with(pointer, "/serve/");
    oa_str key = oa_str_slice(pointer, strlen(in_serve ? "/serve/" : "/"), pointer.len);
    oa_str_list settings = keys_of(&control_serve_settings_descriptor, arena);
    if (!in_serve && oa_str_list_contains(settings, key))
        return "; put it under [serve]";
    oa_str nearest = text_nearest(key, in_serve ? settings : keys_of(&control_config_descriptor, arena));
    if (!nearest.ptr || oa_str_equal(nearest, key) || memchr(key.ptr, '/', key.len))
        return "";
    return oa_str_format(arena, "; did you mean `%s`?", nearest.ptr).ptr;
}

/* Settings become paths and arguments, which a NUL would cut short. It recurses no deeper than the parser did. */
static void refuse_nuls(const oa_json *value, oa_str pointer, oa_decoder *faults)
{
    require(!oa_str_has_nul(oa_json_string(value)), pointer.ptr, "must not hold a NUL", faults);
    for (size_t i = 0; i < oa_json_items(value).count; i++)
        refuse_nuls(&value->array.items[i], pointer, faults);
    for (size_t i = 0; i < oa_json_members(value).count; i++) {
        oa_buf inner = {.arena = faults->arena};
        oa_buf_add(&inner, pointer);
        oa_json_pointer_add(&inner, value->object.members[i].key);
        refuse_nuls(&value->object.members[i].value, oa_buf_str(&inner), faults);
    }
}

/* As "config.toml:3:1: serve.port must be...". */
static oa_str describe(const char *path, const toml_document *document, oa_violation fault, oa_arena *arena)
{
    toml_position at = toml_place_at(document, fault.path).key;
    oa_buf text = {.arena = arena};
    oa_buf_printf(&text, "%s:%d:%d: ", path, at.line, at.column);
    for (size_t i = 1; i < fault.path.len; i++)
        oa_buf_putc(&text, fault.path.ptr[i] == '/' ? '.' : fault.path.ptr[i]);
    oa_buf_printf(&text, " %.*s%s", OA_STR_ARG(fault.message), hint_for(fault.path, arena));
    return oa_buf_str(&text);
}

static bool locate_faults(const char *path, const toml_document *document, oa_arena *arena, oa_error *error)
{
    oa_violation_list faults = error->violations;
    for (size_t i = 0; i < faults.count; i++)
        faults.items[i].message = describe(path, document, faults.items[i], arena);
    oa_error_set(error, OA_ERROR_INVALID, "%s", faults.items[0].message.ptr);
    error->violations = faults;
    return false;
}

bool layer_read_file(const char *path, oa_arena *arena, control_config *config, oa_error *error)
{
    oa_str text;
    oa_error reading;
    if (!oa_file_read(path, TOML_MAX_BYTES, arena, &text, &reading)) {
        if (reading.kind != OA_ERROR_NOT_FOUND)
            return oa_fail(error, reading.kind, "%s", reading.message);
        text = OA_STR("");
    }

    toml_document document;
    if (!toml_parse(text, arena, &document, error))
        return oa_fail_context(error, "%s:%d:%d", path, document.fault.line, document.fault.column);
    if (!control_config_from_json(document.root, arena, config, error))
        return locate_faults(path, &document, arena, error);
    if (!config->serve)
        config->serve = OA_NEW(arena, control_serve_settings);
    oa_decoder faults = {.arena = arena};
    refuse_nuls(document.root, OA_STR(""), &faults);
    return (oa_decoder_finish(&faults, error) && check_serve(config->serve, arena, error)) ||
           locate_faults(path, &document, arena, error);
}
