/* Taking in a batch. What refuses the whole request is judged here, and each event by the engine. */
#include "engine/recorder/rack.h"
#include "engine/recorder/recorder.h"
#include "handlers/handlers.h"
#include "handlers/recorder/credentials.h"
#include "handlers/recorder/envelope.h"
#include "host_server.h"

#define MAX_EVENTS 256

int recorder_check_write_token(oa_exchange *exchange)
{
    oa_error error;
    oa_str token = oa_exchange_header(exchange, "x-conifer-recorder-write");
    if (recorder_admit(engine_of_exchange(exchange)->recorder, token, oa_exchange_arena(exchange), &error))
        return 0;
    return recorder_fail(exchange, &error);
}

static oa_json without_events(const oa_json *body, oa_arena *arena)
{
    oa_json shell = *body;
    oa_json_object object = oa_json_members(body);
    if (object.count == 0)
        return shell;
    oa_json_member *members = oa_arena_copy(arena, object.members, object.count * sizeof *members);
    for (size_t i = 0; i < object.count; i++) {
        if (oa_str_is(members[i].key, "events") && members[i].value.kind == OA_JSON_ARRAY)
            members[i].value.array.count = 0;
    }
    shell.object.members = members;
    return shell;
}

static bool read_batch(const oa_json *body, oa_arena *arena, recorder_batch *batch, oa_error *error)
{
    oa_json shell = without_events(body, arena);
    host_recorder_ingest_request request;
    oa_violation_list faults = {0};
    if (!host_recorder_ingest_request_from_json(&shell, arena, &request, error))
        faults = error->violations;
    else if (!rack_check_id(request.rack_id, error))
        OA_APPEND(arena, &faults,
                  (oa_violation){OA_STR("/rack_id"), oa_str_format(arena, "is malformed: %s", error->message)});
    batch->events = oa_json_items(oa_json_get(body, "events"));
    if (batch->events.count > MAX_EVENTS)
        OA_APPEND(arena, &faults,
                  (oa_violation){OA_STR("/events"), oa_str_format(arena, "must have at most %d items", MAX_EVENTS)});
    credentials_find(body, arena, &faults);
    if (faults.count > 0) {
        oa_error_set_violations(error, faults);
        return false;
    }
    batch->rack_id = request.rack_id;
    batch->session_key = request.session_key;
    return true;
}

int host_recorder_ingest(host_recorder_ingest_call *call)
{
    recorder_batch batch = {.write_token = call->x_conifer_recorder_write};
    if (!read_batch(oa_exchange_json(call->exchange), call->arena, &batch, &call->error))
        return reply_error(call);
    host_recorder_ingest_result result;
    if (!recorder_ingest(host_of(call)->recorder, &batch, call->arena, &result, &call->error))
        return recorder_fail(call->exchange, &call->error);
    host_recorder_envelope reply =
        recorder_envelope(batch.rack_id, host_recorder_ingest_result_to_json(&result, call->arena));
    return host_recorder_ingest_ok(call, &reply);
}
