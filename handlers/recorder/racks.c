/* Arming, reviewing and purging racks. */
#include "engine/recorder/recorder.h"
#include "handlers/handlers.h"
#include "handlers/recorder/credentials.h"
#include "handlers/recorder/envelope.h"
#include "host_server.h"

static bool violates(oa_violation_list violations, const char *path)
{
    for (size_t i = 0; i < violations.count; i++) {
        if (oa_str_is(violations.items[i].path, path))
            return true;
    }
    return false;
}

static const char *code_of(oa_violation_list violations)
{
    if (violates(violations, "/armed") || violates(violations, "/tool_io_full"))
        return "INVALID_GRANT_LITERAL";
    if (violates(violations, "/policy") || violates(violations, "/policy/days") ||
        violates(violations, "/policy/max_bytes"))
        return "INVALID_POLICY";
    return "INVALID_BODY";
}

/* Adds the faults that the schema cannot see, so that all are told at once. */
int recorder_refuse_grant(oa_exchange *exchange, int status, const oa_error *error)
{
    if (status != 400)
        return recorder_refuse(exchange, status, error);
    oa_arena *arena = oa_exchange_arena(exchange);
    const oa_json *body = oa_exchange_json(exchange);
    oa_error all = *error;
    if (oa_str_is(oa_json_string(oa_json_get(body, "armed")), "false") && oa_json_get(body, "policy"))
        OA_APPEND(arena, &all.violations, (oa_violation){OA_STR("/policy"), OA_STR("cannot come with a disarm")});
    bool has_credential = credentials_find(body, arena, &all.violations);
    return recorder_refuse_body(exchange, has_credential ? "INVALID_BODY" : code_of(all.violations), &all);
}

int host_recorder_arm(host_recorder_arm_call *call)
{
    if (call->body.armed == HOST_RECORDER_GRANT_PUT_ARMED_FALSE && call->body.policy)
        return recorder_refuse_grant(call->exchange, 400, &(oa_error){.kind = OA_ERROR_INVALID});
    host_recorder_grant grant;
    if (!recorder_put_grant(host_of(call)->recorder, call->rack_id, &call->body, call->arena, &grant, &call->error))
        return recorder_fail(call->exchange, &call->error);
    host_recorder_envelope reply = recorder_envelope(call->rack_id, host_recorder_grant_to_json(&grant, call->arena));
    oa_reply_header(call->exchange, "Cache-Control", OA_STR("no-store"));
    return host_recorder_arm_ok(call, &reply);
}

int host_recorder_grants(host_recorder_grants_call *call)
{
    host_recorder_rack_list list;
    if (!recorder_list(host_of(call)->recorder, call->arena, &list, &call->error))
        return reply_error_as(call, 500);
    host_recorder_envelope reply = recorder_envelope((oa_str){0}, host_recorder_rack_list_to_json(&list, call->arena));
    return host_recorder_grants_ok(call, &reply);
}

int host_recorder_purge(host_recorder_purge_call *call)
{
    oa_str by = oa_cstr(called_by_operator(call) ? "operator" : "bearer");
    host_recorder_purge_act act;
    if (!recorder_purge(host_of(call)->recorder, call->rack_id, by, call->arena, &act, &call->error))
        return recorder_fail(call->exchange, &call->error);
    host_recorder_envelope reply = recorder_envelope(call->rack_id, host_recorder_purge_act_to_json(&act, call->arena));
    return host_recorder_purge_ok(call, &reply);
}
