#include "tools/conifer/serve_flags.h"

#include "engine/grants/grants.h"

/* Any user can read a process's arguments. */
static oa_str take_out_of_sight(oa_str argument, oa_arena *arena)
{
    oa_str copy = oa_str_copy(arena, argument);
    if (argument.ptr)
        memset((char *)argument.ptr, '*', argument.len);
    return copy;
}

bool serve_flags_parse(cli *cli, control_serve_settings *settings)
{
    oa_str bind = {0};
    /* clang-format off */
    const cli_flag flags[] = {
        {"model", "FILE|NAME", "A GGUF file, or a pulled model", .text = &settings->model},
        {"config", "NAME", "Start with a Config that the lab saved", .text = &settings->config},
        {"upstream", "URL", "Use an OpenAI-compatible server; ends in /v1", .text = &settings->upstream},
        {"upstream-model", "ID", "The model to ask it for (its first)", .text = &settings->upstream_model},
        {"embedding-model", "FILE|NAME", "A second model, for embeddings", .text = &settings->embedding_model},
        {"upstream-embedding-model", "ID", "Or the upstream's model for them", .text = &settings->upstream_embedding_model},
        {"queue-limit", "N", "How many requests may wait for the model (64)", .integer = &settings->queue_limit},
        {"context-size", "TOKENS", "The local model's context", .integer = &settings->context_size},
        {"threads", "N", "The local model's threads", .integer = &settings->threads},
        {"tuned-kernels", NULL, "Use our AVX kernels if llama.cpp has none (yes); --no-tuned-kernels", .boolean = &settings->tuned_kernels},
        {"root", "DIR", "The folder that agents work in (this one)", .text = &settings->root},
        {"grant", "KIND:SCOPE", "What agents may do (read:. and write:.); repeats", .list = &settings->grant},
        {"max-steps", "N", "How often one turn may ask the model (32)", .integer = &settings->max_steps},
        {"port", "PORT", "The main port (8080); 0 picks one", .integer = &settings->port},
        {"control-port", "PORT", "The port that stays on loopback (8765)", .integer = &settings->control_port},
        {"bind", "loopback|lan", "Who can reach the main port (loopback)", .text = &bind},
        {"host", "ADDR", "Listen on this one IPv4 address", .text = &settings->host},
        {"auth-token", "TOKEN", "Require this bearer token", .text = &settings->auth_token},
        {"allowed-hosts", "NAME", "Answer to this name too; repeats", .list = &settings->allowed_hosts},
        {"allowed-origins", "ORIGIN", "Let this site's pages call; repeats", .list = &settings->allowed_origins},
        {"enable", "WORKFLOW", "Let this workflow be run by name; repeats", .list = &settings->enable},
        {"enable-all", NULL, "Let every workflow be run by name", .boolean = &settings->enable_all},
        {"sweep", NULL, "Fire workflow gates as they come due", .boolean = &settings->sweep},
        {"heartbeat-secs", "N", "How often external sessions report (30)", .integer = &settings->heartbeat_secs},
        {"max-external-sessions", "N", "How many may be open (64)", .integer = &settings->max_external_sessions},
        {"emit-cancelled-state", NULL, "List a cancelled run as such", .boolean = &settings->emit_cancelled_state},
        {"quiet", NULL, "Write no request log", .boolean = &settings->quiet},
        {0},
    };
    /* clang-format on */
    if (!cli_parse(cli, flags))
        return false;
    settings->auth_token = take_out_of_sight(settings->auth_token, cli->arena);
    settings->bind = control_serve_settings_bind_named(bind);
    if (!bind.ptr || settings->bind)
        return true;
    cli->status = cli_misuse(cli, "--bind must be loopback or lan, not `%s`; --host takes an address", bind.ptr);
    return false;
}

/* Left unset, the variable is refused. Leaving the flag out instead would start a Host that needs no token. */
static const char *stand_in(oa_str key, const oa_json *value)
{
    if (oa_str_is(key, "auth_token"))
        return "\"$TOKEN\"";
    return oa_str_is(key, "upstream") && strpbrk(value->string.ptr, "@?") ? "\"$UPSTREAM\"" : NULL;
}

static void spell_flag(oa_buf *out, oa_str key, const oa_json *value)
{
    oa_buf_puts(out, value->kind == OA_JSON_BOOL && !value->boolean ? " --no-" : " --");
    for (size_t i = 0; i < key.len; i++)
        oa_buf_putc(out, key.ptr[i] == '_' ? '-' : key.ptr[i]);
    if (value->kind == OA_JSON_BOOL)
        return;
    oa_buf_putc(out, ' ');
    const char *variable = stand_in(key, value);
    if (variable)
        oa_buf_puts(out, variable);
    else if (value->kind == OA_JSON_STRING)
        grants_quote(out, value->string);
    else
        oa_json_write(out, value);
}

oa_str serve_flags_spell(const control_serve_settings *settings, oa_arena *arena)
{
    control_serve_settings others = *settings;
    others.root = (oa_str){0};
    others.grant = (oa_str_list){0};
    oa_json_object flags = oa_json_members(control_serve_settings_to_json(&others, arena));
    oa_buf out = {.arena = arena};
    for (const oa_json_member *flag = flags.members; flags.count-- > 0; flag++) {
        oa_json_array values = flag->value.kind == OA_JSON_ARRAY ? flag->value.array : (oa_json_array){&flag->value, 1};
        for (size_t i = 0; i < values.count; i++)
            spell_flag(&out, flag->key, &values.items[i]);
    }
    return oa_buf_str(&out);
}
