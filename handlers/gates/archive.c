/* The gates of the archive's routes, which take a browser's credential in place of the bearer. */
#include "engine/archive/passes.h"
#include "engine/base/peer_user.h"
#include "engine/base/secret.h"
#include "handlers/archive/refusal.h"
#include "handlers/gates/access.h"
#include "handlers/gates/gates.h"
#include "handlers/handlers.h"
#include "search_operations.h"

#include <unistd.h>

#define refuse_pass(exchange, state, detail) \
    archive_refuse_pass((exchange), SEARCH_WEB_CREDENTIAL_FAILURE_PAYLOAD_ERROR_WEB_CREDENTIAL_##state, (detail))

static const char *const credential_names[] = {
    "token",    "access_token", "auth_token", "api_token",  "refresh_token", "api_key",       "apikey",
    "password", "secret",       "bearer",     "credential", "client_secret", "authorization", WEB_CREDENTIAL_COOKIE,
};

/* A URL ends up in histories and logs, so a client that puts a secret in one should learn of it at once. */
static int gate_query(oa_exchange *exchange)
{
    for (size_t i = 0; i < OA_COUNT(credential_names); i++) {
        bool is_present = oa_exchange_query(exchange, credential_names[i]).ptr != NULL;
        oa_str rest = oa_exchange_request(exchange)->query;
        for (oa_str pair, name; !is_present && oa_str_split(&rest, '&', &pair);)
            is_present = oa_str_split(&pair, '=', &name) && oa_str_is_nocase(name, credential_names[i]);
        if (is_present)
            return archive_refuse_as(exchange, 400, "credential_in_query",
                                     OA_STR("a credential goes in the Authorization header, never in the URL"),
                                     oa_cstr(credential_names[i]));
    }
    return 0;
}

static bool is_about_pass(const oa_exchange *exchange)
{
    const oa_operation *operation = oa_exchange_request(exchange)->operation;
    return operation == &search_bootstrap_web_credential_operation ||
           operation == &search_revoke_web_credential_operation;
}

/* The operations on a pass have no other way to say 403. */
static int refuse_caller(oa_exchange *exchange, const char *code, const char *detail)
{
    if (is_about_pass(exchange))
        return refuse_pass(exchange, WRONG_ORIGIN, detail);
    return archive_refuse_as(exchange, 403, code, oa_cstr(detail), (oa_str){0});
}

/* Any program can forge a browser's headers, but not its own user. */
bool exchange_is_own_user(const oa_exchange *exchange, oa_error *error)
{
    uid_t user;
    return peer_user_find(oa_exchange_socket(exchange), &user, error) &&
           (user == geteuid() ||
            oa_fail(error, OA_ERROR_DENIED, "without the Host's token, only its own user may call"));
}

static int gate_user(oa_exchange *exchange)
{
    oa_error error;
    return exchange_is_own_user(exchange, &error) ? 0 : refuse_caller(exchange, "forbidden", error.message);
}

/* A browser sends no Origin with a page's own GETs. */
static bool comes_from_own_page(oa_exchange *exchange)
{
    oa_str page = oa_exchange_header(exchange, "Origin");
    if (!page.ptr)
        page = oa_exchange_header(exchange, "Referer");
    if (!page.ptr)
        return oa_str_is(oa_exchange_header(exchange, "Sec-Fetch-Site"), "same-origin");
    return exchange_is_own_origin(exchange, page);
}

static int gate_pass(oa_exchange *exchange, unsigned access)
{
    oa_str secret = oa_exchange_cookie(exchange, WEB_CREDENTIAL_COOKIE);
    if (secret.len == 0)
        return refuse_pass(exchange, MISSING, "POST /api/web-auth/session gives a browser its credential");
    oa_str origin = comes_from_own_page(exchange) ? exchange_own_origin(exchange) : OA_STR("");
    switch (passes_check(engine_of_exchange(exchange)->passes, secret, origin, oa_exchange_arena(exchange))) {
    case PASS_INVALID:
        return refuse_pass(exchange, INVALID, "this Host does not know the credential; ask for a new one");
    case PASS_REVOKED:
        return refuse_pass(exchange, REVOKED, "the credential has been revoked; ask for a new one");
    case PASS_EXPIRED:
        return refuse_pass(exchange, EXPIRED, "the credential has expired; ask for a new one");
    case PASS_WRONG_ORIGIN:
        return refuse_pass(exchange, WRONG_ORIGIN, "the request does not come from the credential's origin");
    case PASS_GOOD:
        break;
    }
    if (access & ACCESS_NO_PASS)
        return refuse_pass(exchange, INSUFFICIENT_SCOPE, "this route needs the Host's token");
    return gate_user(exchange);
}

static bool is_browser(const oa_exchange *exchange)
{
    return oa_exchange_cookie(exchange, WEB_CREDENTIAL_COOKIE).ptr ||
           oa_exchange_header(exchange, "Sec-Fetch-Site").ptr ||
           oa_str_is(oa_exchange_header(exchange, "X-Polylogue-Web-Client"), "1");
}

static int gate_credential(oa_exchange *exchange, unsigned access)
{
    const oa_operation *operation = oa_exchange_request(exchange)->operation;
    oa_str token = engine_of_exchange(exchange)->config->serve->auth_token;
    oa_str bearer = exchange_bearer(exchange);
    bool has_token = secret_equal(bearer, token);
    if (operation == &search_revoke_web_credential_operation)
        return gate_pass(exchange, access);
    if (operation == &search_bootstrap_web_credential_operation && !oa_exchange_header(exchange, "Origin").ptr)
        return refuse_pass(exchange, WRONG_ORIGIN, "the request needs an Origin that is the Host's own");
    if (operation == &search_bootstrap_web_credential_operation)
        return has_token ? 0 : gate_user(exchange);
    if (token.ptr && !bearer.ptr && is_browser(exchange))
        return gate_pass(exchange, access);
    int status = gate_bearer(exchange, access);
    return status || has_token ? status : gate_user(exchange);
}

/* A page of an allowed origin may read with the token, but only the Host's own may write. */
static int gate_archive_origin(oa_exchange *exchange)
{
    const char *method = oa_exchange_request(exchange)->method;
    oa_str origin = oa_exchange_header(exchange, "Origin");
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0 || strcmp(method, "OPTIONS") == 0;
    if (!origin.ptr || exchange_is_own_origin(exchange, origin) || (reads && exchange_allows_origin(exchange, origin)))
        return gate_origin(exchange);
    return refuse_pass(exchange, WRONG_ORIGIN, "the request's Origin is not the Host's own");
}

int gates_admit_to_archive(oa_exchange *exchange, unsigned access)
{
    oa_reply_header(exchange, "Cache-Control", OA_STR("no-store"));
    if (!exchange_names_this_host(exchange))
        return refuse_caller(exchange, "host_not_allowed",
                             "the Host header is not localhost, an IP address or in allowed_hosts");
    int status = gate_archive_origin(exchange);
    if (!status)
        status = gate_query(exchange);
    if (!status && !(access & ACCESS_PUBLIC))
        status = gate_credential(exchange, access);
    return status;
}
