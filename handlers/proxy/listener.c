#include "handlers/proxy/listener.h"

#include "engine/base/secret.h"
#include "handlers/gates/gates.h"
#include "handlers/handlers.h"
#include "handlers/problem.h"
#include "proxy_server.h"

#include <unistd.h>

#define MAX_CALL_BODY ((size_t)32 << 20)
#define MAX_CALL_VALUES 1000000
#define MAX_CONNECTIONS 256

static bool is_model_route(const oa_exchange *exchange)
{
    const oa_request *request = oa_exchange_request(exchange);
    return !oa_str_starts_with(request->operation ? oa_cstr(request->operation->path) : request->path, "/proxy/");
}

static const char *type_of(int status)
{
    switch (status) {
    case 401:
        return "authentication_error";
    case 402:
        return "billing_error";
    case 403:
        return "permission_error";
    default:
        return status < 500 ? "invalid_request_error" : "api_error";
    }
}

int proxy_refuse_call(oa_exchange *exchange, int status, const char *code, const oa_error *error)
{
    const proxy_refusal refusal = {
        .error = {.type = oa_cstr(type_of(status)), .code = oa_cstr(code), .message = oa_cstr(error->message)}};
    if (status < 500)
        oa_reply_header(exchange, "x-should-retry", OA_STR("false"));
    return oa_reply_json(exchange, status, &proxy_refusal_descriptor, &refusal);
}

static int refuse(oa_exchange *exchange, int status, const oa_error *error)
{
    return is_model_route(exchange) ? proxy_refuse_call(exchange, status, oa_status_code(status), error)
                                    : problem_send(exchange, status, error);
}

/* A client may send its user's own key in one header, beside our token in the other. */
static int gate_token(oa_exchange *exchange)
{
    oa_arena *arena = oa_exchange_arena(exchange);
    ledger *accounts = proxy_listener_of(exchange)->proxy->ledger;
    oa_str bearer = exchange_bearer(exchange), key = oa_exchange_header(exchange, "x-api-key");
    proxy_account *account = OA_NEW(arena, proxy_account);
    oa_error error;
    if (!ledger_authenticate(accounts, oa_str_starts_with(bearer, LEDGER_TOKEN_PREFIX) ? bearer : key, arena, account,
                             &error))
        return reply_failure(exchange, &error);
    oa_exchange_set_data(exchange, account);
    return 0;
}

static int gate_operator(oa_exchange *exchange)
{
    proxy_listener *self = proxy_listener_of(exchange);
    if (!secret_equal(oa_exchange_header(exchange, "x-conifer-operator"), self->operator_credential))
        return gate_refuse(exchange, 401, "x-conifer-operator must hold the credential from keys/operator");
    self->wanted_at = clock_steady();
    return 0;
}

static int admit(oa_exchange *exchange)
{
    oa_str origin = oa_exchange_header(exchange, "Origin");
    if (!exchange_names_an_address(exchange))
        return gate_refuse(exchange, 403, "the Host header must be localhost or an IP address");
    if (origin.ptr && !exchange_is_own_origin(exchange, origin))
        return gate_refuse(exchange, 403, "the proxy serves no web page's origin");
    return is_model_route(exchange) ? gate_token(exchange) : gate_operator(exchange);
}

static void configure(void *context, const oa_operation *operation, oa_hooks *hooks)
{
    (void)context;
    if (oa_str_starts_with(oa_cstr(operation->path), "/v1/")) {
        hooks->max_body = MAX_CALL_BODY;
        hooks->max_values = MAX_CALL_VALUES;
    }
}

const oa_mount proxy_mount = {.table = &proxy_routes, .configure = configure};

bool proxy_listener_start(proxy_listener *self, int port, oa_error *error)
{
    const oa_server_options options = {
        .listeners = &(oa_listener){.port = port},
        .listener_count = 1,
        .mounts = &proxy_mount,
        .mount_count = 1,
        .context = self,
        .gate = admit,
        .refuse = refuse,
        .max_connections = MAX_CONNECTIONS,
    };
    self->wanted_at = clock_steady();
    self->server = oa_server_start(&options, error);
    if (self->server)
        self->port = oa_server_port(self->server, 0);
    else if (error->kind == OA_ERROR_CONFLICT)
        oa_error_set(error, OA_ERROR_CONFLICT, "%s; --port chooses another", error->message);
    return self->server != NULL;
}

proxy_address proxy_listener_address(const proxy_listener *self, oa_arena *arena)
{
    int port = self->port;
    return (proxy_address){.pid = getpid(), .port = port, .url = oa_str_format(arena, "http://127.0.0.1:%d", port)};
}
