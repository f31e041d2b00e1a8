#include "engine/proxy/link.h"

#include "engine/base/clock.h"
#include "engine/base/durable.h"
#include "engine/base/home.h"
#include "engine/base/keychain.h"
#include "engine/base/process.h"
#include "engine/config/config.h"
#include "engine/proxy/credential.h"
#include "oa/file.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define LARGEST_FILE 65536
#define PATIENCE_MS (20 * MS_PER_SECOND)
#define RETRY_MICROSECONDS 20000
#define IDLE_SECS "60"

static const char *path_in(const char *home, oa_arena *arena)
{
    return oa_str_format(arena, "%s/proxy.json", home).ptr;
}

bool proxy_address_publish(const char *home, const proxy_address *address, oa_arena *arena, oa_error *error)
{
    oa_str text = oa_str_format(arena, "%s\n", proxy_address_encode(address, arena).ptr);
    return durable_replace(path_in(home, arena), text, 0600, error);
}

void proxy_address_withdraw(const char *home, oa_arena *arena)
{
    unlink(path_in(home, arena));
}

static bool find_address(const char *home, oa_arena *arena, proxy_address *address, oa_error *error)
{
    /* Without this check, credentials could go to whichever program has since taken a dead proxy's port. */
    if (!home_is_claimed(home, PROXY_LOCK_FILE))
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "no proxy is running in %s; start one with `conifer proxy`", home);
    const char *path = path_in(home, arena);
    oa_str text;
    if (oa_file_read(path, LARGEST_FILE, arena, &text, error))
        return proxy_address_decode(text, arena, address, error) || oa_fail_context(error, "%s", path);
    if (error->kind == OA_ERROR_NOT_FOUND)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the proxy in %s is starting or stopping; try again", home);
    return false;
}

bool proxy_link_find(const char *home, oa_arena *arena, proxy_link *link, oa_error *error)
{
    oa_str credential;
    if (!find_address(home, arena, &link->address, error) ||
        !keychain_get(home, CONFIG_OPERATOR_KEY, arena, &credential, error))
        return false;
    link->client = (oa_client){.base_url = link->address.url.ptr, .timeout_ms = PATIENCE_MS};
    oa_http_header_add(arena, &link->client.headers, "x-conifer-operator", credential);
    proxy_probe_proxy_result probed;
    return proxy_client_probe_proxy(&link->client, NULL, arena, &probed, error);
}

static const char *const *environment_with_home(const char *home, oa_arena *arena)
{
    struct {
        OA_LIST_OF(const char *);
    } variables = {0};
    OA_APPEND(arena, &variables, oa_str_format(arena, "CONIFER_HOME=%s", home).ptr);
    for (char **variable = environ; *variable; variable++)
        if (!oa_str_starts_with(oa_cstr(*variable), "CONIFER_HOME="))
            OA_APPEND(arena, &variables, *variable);
    OA_APPEND(arena, &variables, NULL);
    return variables.items;
}

static bool start(const char *home, int port, oa_arena *arena, oa_error *error)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return oa_fail_errno(error, "cannot find the conifer program");
    const char *port_text = oa_str_format(arena, "%d", port).ptr;
    const process_job job = {
        .command = {.argv = PROCESS_ARGV(program, "proxy", "--detach", "--idle-secs", IDLE_SECS, "--port", port_text),
                    .env = environment_with_home(home, arena)},
        .timeout_ms = PATIENCE_MS,
    };
    process_result result;
    if (!process_run(&job, arena, &result, error))
        return false;
    return result.exit.status == 0 ||
           oa_fail(error, OA_ERROR_UNAVAILABLE, "cannot start a proxy: %.*s", OA_STR_ARG(oa_str_trim(result.err)));
}

/* Another caller may be starting one too, or one may be on its way out. */
bool proxy_link_ensure(const char *home, int port, oa_arena *arena, proxy_link *link, oa_error *error)
{
    int64_t deadline = clock_steady() + PATIENCE_MS;
    while (!proxy_link_find(home, arena, link, error)) {
        if (error->kind != OA_ERROR_UNAVAILABLE || clock_steady() > deadline)
            return false;
        if (home_is_claimed(home, PROXY_LOCK_FILE))
            usleep(RETRY_MICROSECONDS);
        else if (!start(home, port, arena, error) && !home_is_claimed(home, PROXY_LOCK_FILE))
            return false;
    }
    return true;
}

bool proxy_link_mint(const proxy_link *link, const proxy_terms *terms, oa_arena *arena, proxy_minted_token *minted,
                     oa_error *error)
{
    proxy_mint_token_args args = {.body = {.terms = *terms, .secret = credential_in_environment(terms->credential)}};
    proxy_mint_token_result result;
    if (!proxy_client_mint_token(&link->client, &args, arena, &result, error))
        return false;
    *minted = *result.created;
    return true;
}
