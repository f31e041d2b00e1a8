/* The order of the gates, and those that ask for a credential. */
#include "handlers/gates/gates.h"

#include "engine/base/secret.h"
#include "engine/peers/peers.h"
#include "handlers/gates/access.h"
#include "handlers/handlers.h"
#include "handlers/listeners.h"

#include <stdio.h>

#define OPERATOR_HEADER "x-conifer-operator"

int gate_refuse(oa_exchange *exchange, int status, const char *format, ...)
{
    oa_error error = {.kind = OA_ERROR_DENIED};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return reply_failure_as(exchange, status, &error);
}

oa_str exchange_bearer(const oa_exchange *exchange)
{
    oa_str credential = oa_exchange_header(exchange, "Authorization");
    oa_str scheme;
    if (!oa_str_split(&credential, ' ', &scheme) || !oa_str_is_nocase(scheme, "Bearer"))
        return (oa_str){0};
    return oa_str_trim(credential);
}

int gate_bearer(oa_exchange *exchange, unsigned access)
{
    const engine *host = engine_of_exchange(exchange);
    oa_str token = host->config->serve->auth_token;
    oa_str bearer = exchange_bearer(exchange);
    if ((access & ACCESS_PUBLIC) || secret_equal(bearer, token))
        return 0;

    peer_standing peer;
    oa_error error;
    if (!peers_check(host->journal, bearer, oa_exchange_arena(exchange), &peer, &error))
        return reply_failure(exchange, &error);
    if (peer == PEER_REVOKED)
        return gate_refuse(exchange, 403, "this token has been revoked");
    if (peer == PEER_LIVE)
        return access & ACCESS_PEERS ? 0 : gate_refuse(exchange, 403, "a peer's token does not open this route");
    /* With no token, any other bearer passes: OpenAI's clients insist on sending one. */
    return token.ptr ? gate_refuse(exchange, 401, "a valid bearer token is required") : 0;
}

static int gate_lan(oa_exchange *exchange, unsigned access)
{
    if ((access & ACCESS_LOOPBACK) && exchange_is_on_lan(exchange))
        return gate_refuse(exchange, 404, "this route is not served on the LAN; use the control port on the Host");
    return 0;
}

bool exchange_is_operator(const oa_exchange *exchange)
{
    return !exchange_is_on_lan(exchange) && oa_exchange_request(exchange)->peer_is_loopback &&
           secret_equal(oa_exchange_header(exchange, OPERATOR_HEADER),
                        engine_of_exchange(exchange)->operator_credential);
}

static int gate_operator(oa_exchange *exchange, unsigned access)
{
    if ((access & ACCESS_OPERATOR) && !exchange_is_operator(exchange))
        return gate_refuse(exchange, 401, OPERATOR_HEADER " must hold the credential from keys/operator");
    return 0;
}

static int gate_closed_planes(oa_exchange *exchange, unsigned access)
{
    if ((access & ACCESS_FAILS_CLOSED) && !engine_of_exchange(exchange)->config->serve->auth_token.ptr)
        return gate_refuse(exchange, exchange_documents(exchange, 403) ? 403 : 401,
                           "this plane is closed until the Host has a token: run `conifer token`, then restart it");
    return 0;
}

int gates_admit(oa_exchange *exchange)
{
    unsigned access = access_of_request(oa_exchange_request(exchange));
    if (access & ACCESS_ARCHIVE)
        return gates_admit_to_archive(exchange, access);
    int status = gate_host_header(exchange);
    if (!status)
        status = gate_origin(exchange);
    if (!status)
        status = gate_bearer(exchange, access);
    if (!status)
        status = gate_lan(exchange, access);
    if (!status)
        status = gate_operator(exchange, access);
    if (!status)
        status = gate_closed_planes(exchange, access);
    return status;
}
