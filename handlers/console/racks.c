/* A browser cannot write the keychain, where the proxy looks for a rack's write token. */
#include "console_server.h"
#include "engine/proxy/credential.h"
#include "handlers/handlers.h"

int console_hand_over_rack(console_hand_over_rack_call *call)
{
    if (!credential_hand_over_rack(host_of(call)->home, call->rack_id, call->body.write_token, call->arena,
                                   &call->error))
        return reply_error(call);
    return console_hand_over_rack_no_content(call);
}

int console_withdraw_rack(console_withdraw_rack_call *call)
{
    credential_withdraw_rack(host_of(call)->home, call->rack_id, call->arena);
    return console_withdraw_rack_no_content(call);
}
