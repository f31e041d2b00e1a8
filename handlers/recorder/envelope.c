#include "handlers/recorder/envelope.h"

#include "engine/recorder/recorder.h"
#include "handlers/handlers.h"
#include "handlers/problem.h"
#include "host_operations.h"

#define SCHEMA_VERSION 1

typedef struct failure {
    oa_error_kind kind;
    int status;
    const char *code;
    const char *hint;
} failure;

static const failure failures[] = {
    {OA_ERROR_DENIED, 403, "WRITE_TOKEN_INVALID", "Arm the rack again for a new token."},
    {OA_ERROR_CONFLICT, 403, "NOT_ARMED", "Arm the rack to go on recording."},
    {OA_ERROR_NOT_FOUND, 404, "UNKNOWN_RACK", "GET /recorder/v1/racks lists the racks."},
    {OA_ERROR_BUSY, 503, "STORE_LOCKED", "Stop the other writer, and try again."},
    {OA_ERROR_UNAVAILABLE, 503, "RECORDER_BROKEN", "Mend the cause, and try again."},
};

void recorder_configure(const oa_operation *operation, oa_hooks *hooks)
{
    if (oa_str_starts_with(oa_cstr(operation->path), "/recorder/v1/"))
        hooks->refuse = recorder_refuse;
    if (operation == &host_recorder_arm_operation)
        hooks->refuse = recorder_refuse_grant;
    if (operation == &host_recorder_ingest_operation) {
        hooks->check = recorder_check_write_token;
        hooks->handler_validates = true;
    }
}

host_recorder_envelope recorder_envelope(oa_str rack_id, const oa_json *data)
{
    return (host_recorder_envelope){.data = data,
                                    .meta = {.rack_id = rack_id, .schema_version = oa_some_int(SCHEMA_VERSION)}};
}

static int send_problem(oa_exchange *exchange, int status, host_recorder_envelope_error *problem)
{
    host_recorder_envelope envelope = recorder_envelope((oa_str){0}, NULL);
    envelope.error = problem;
    return oa_reply_json(exchange, status, &host_recorder_envelope_descriptor, &envelope);
}

static oa_str_list suggest_racks(oa_exchange *exchange)
{
    oa_arena *arena = oa_exchange_arena(exchange);
    oa_str_list nearest =
        recorder_suggest(engine_of_exchange(exchange)->recorder, oa_exchange_path_value(exchange, "rack_id"), arena);
    if (!nearest.items)
        nearest.items = OA_NEW(arena, oa_str); /* written as [], not left out */
    return nearest;
}

int recorder_fail(oa_exchange *exchange, const oa_error *error)
{
    for (const failure *known = failures; known < failures + OA_COUNT(failures); known++) {
        if (known->kind != error->kind)
            continue;
        host_recorder_envelope_error problem = {
            .code = oa_cstr(known->code), .message = oa_cstr(error->message), .hint = oa_cstr(known->hint)};
        if (error->kind == OA_ERROR_NOT_FOUND)
            problem.did_you_mean = suggest_racks(exchange);
        return send_problem(exchange, known->status, &problem);
    }
    return reply_failure_as(exchange, 500, error);
}

static oa_str list_violations(oa_violation_list violations, oa_arena *arena)
{
    oa_buf sentence = {.arena = arena};
    for (size_t i = 0; i < violations.count; i++) {
        const oa_violation *violation = &violations.items[i];
        oa_buf_printf(&sentence, "%s%.*s %.*s", i > 0 ? "; " : "",
                      OA_STR_ARG(violation->path.len > 0 ? violation->path : OA_STR("the body")),
                      OA_STR_ARG(violation->message));
    }
    return oa_buf_str(&sentence);
}

int recorder_refuse_body(oa_exchange *exchange, const char *code, const oa_error *error)
{
    oa_arena *arena = oa_exchange_arena(exchange);
    host_recorder_envelope_error problem = {.code = oa_cstr(code), .message = oa_cstr(error->message)};
    if (error->violations.count > 0) {
        control_problem plain = problem_of_error(error, 400, arena).error;
        problem.message = list_violations(error->violations, arena);
        OA_APPEND(
            arena, &problem.extra,
            (oa_json_entry){OA_STR("violations"), oa_json_get(control_problem_to_json(&plain, arena), "violations")});
    }
    return send_problem(exchange, 400, &problem);
}

/* The contract's codes are a closed list with none for a gate, so there the status and the message tell. */
int recorder_refuse(oa_exchange *exchange, int status, const oa_error *error)
{
    if (status == 400)
        return recorder_refuse_body(exchange, "INVALID_BODY", error);
    const char *code = status == 413                    ? "PAYLOAD_TOO_LARGE"
                       : status == 408 || status == 415 ? "INVALID_BODY"
                                                        : "INTERNAL";
    return send_problem(exchange, status,
                        &(host_recorder_envelope_error){.code = oa_cstr(code), .message = oa_cstr(error->message)});
}
