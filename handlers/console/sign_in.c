/* Signing a browser in. */
#include "console_server.h"
#include "engine/config/ticket.h"
#include "handlers/gates/gates.h"
#include "handlers/handlers.h"

int console_sign_in(console_sign_in_call *call)
{
    engine *host = host_of(call);
    if (!exchange_is_own_user(call->exchange, &call->error) ||
        !ticket_redeem(host->home, clock_now(host->clock), call->body.ticket, call->arena, &call->error))
        return reply_error(call);
    oa_reply_header(call->exchange, "Cache-Control", OA_STR("no-store"));
    console_credentials credentials = {.token = host->config->serve->auth_token,
                                       .operator_ = host->operator_credential};
    return console_sign_in_ok(call, &credentials);
}
