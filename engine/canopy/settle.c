#include "engine/canopy/settle.h"

#include "engine/canopy/store.h"
#include "engine/proxy/link.h"
#include "host_types.h"

static const proxy_account *ask(const canopy_parts *parts, oa_str id, bool revokes, oa_arena *arena)
{
    oa_error error;
    proxy_link link;
    proxy_get_token_result read;
    proxy_revoke_token_result revoked;
    if (!proxy_link_find(parts->home, arena, &link, &error))
        return NULL;
    if (revokes)
        return proxy_client_revoke_token(&link.client, &(proxy_revoke_token_args){.id = id}, arena, &revoked, &error)
                   ? revoked.ok
                   : NULL;
    return proxy_client_get_token(&link.client, &(proxy_get_token_args){.id = id}, arena, &read, &error) ? read.ok
                                                                                                         : NULL;
}

static bool take_account(const canopy_parts *parts, canopy_task *task, bool revokes, proxy_limit *exhausted)
{
    oa_arena arena = {0};
    const proxy_account *account = ask(parts, task->account, revokes, &arena);
    if (account) {
        task->cost_nanousd = account->spent_nanousd;
        task->unreported_nanousd =
            (oa_opt_int){.set = account->unreported_nanousd > 0, .value = account->unreported_nanousd};
        task->turns = account->turns;
        task->input_tokens = account->usage.input_tokens;
        task->output_tokens = account->usage.output_tokens;
        *exhausted = account->exhausted;
    }
    bool is_known = account && (!revokes || account->reserved_nanousd == 0);
    oa_arena_free(&arena);
    return is_known;
}

bool settle_read_account(const canopy_parts *parts, canopy_task *task, proxy_limit *exhausted)
{
    return take_account(parts, task, false, exhausted);
}

bool settle_close_account(const canopy_parts *parts, canopy_task *task, proxy_limit *exhausted)
{
    bool closed = take_account(parts, task, true, exhausted);
    task->provisional = closed ? (oa_opt_bool){0} : oa_some_bool(true);
    return closed;
}

static canopy_disposition disposition_of(canopy_outcome outcome)
{
    if (outcome == CANOPY_OUTCOME_ANSWERED || outcome == CANOPY_OUTCOME_FAILED)
        return CANOPY_DISPOSITION_SETTLED;
    return outcome == CANOPY_OUTCOME_HOST_CRASHED ? CANOPY_DISPOSITION_ORPHANED : CANOPY_DISPOSITION_KILLED;
}

bool settle_task(const canopy_parts *parts, canopy_task *task, oa_opt_int exit_status, oa_error *error)
{
    oa_arena arena = {0};
    int64_t now = clock_now(parts->clock);
    task->disposition = disposition_of(task->outcome);
    task->ended_ms = oa_some_int(now);
    const host_turn_event last =
        task->answer.ptr ? (host_turn_event){.which = HOST_TURN_EVENT_IS_ANSWER, .answer.text = task->answer}
                         : (host_turn_event){.which = HOST_TURN_EVENT_IS_ABORTED, .aborted.reason = task->reason};
    const canopy_event events[] = {
        {.type = CANOPY_EVENT_TYPE_LEG_EVENT, .ts_ms = now, .event = host_turn_event_to_json(&last, &arena)},
        {.type = CANOPY_EVENT_TYPE_LEG_SETTLED,
         .ts_ms = now,
         .outcome = task->outcome,
         .exit_status = exit_status,
         .turns = oa_some_int(task->turns),
         .cost_nanousd = oa_some_int(task->cost_nanousd)},
        {.type = CANOPY_EVENT_TYPE_TASK_SETTLED,
         .ts_ms = now,
         .disposition = task->disposition,
         .cost_nanousd = oa_some_int(task->cost_nanousd)},
    };
    sql *db = journal_write(parts->journal);
    canopy_store_put(db, task);
    for (size_t i = 0; i < OA_COUNT(events); i++)
        canopy_store_append(db, task->task, events[i]);
    oa_arena_free(&arena);
    return journal_end(db, error);
}
