/* The approval policies that need no person. */
#include "engine/agent/turn.h"

#define GIST_LIMIT 300

oa_str turn_gist(oa_str output, oa_arena *arena)
{
    if (output.len <= GIST_LIMIT)
        return oa_str_format(arena, "%.*s", OA_STR_ARG(output));
    size_t start = oa_utf8_truncate(output, output.len - GIST_LIMIT).len;
    return oa_str_format(arena, "…%.*s", OA_STR_ARG(oa_str_slice(output, start, output.len)));
}

bool turn_check_outcome(const tools_outcome *outcome, oa_arena *arena, oa_error *error)
{
    if (!outcome->ok.set || outcome->ok.value)
        return true;
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "%.*s failed: %s", OA_STR_ARG(outcome->summary),
                   turn_gist(outcome->output, arena).ptr);
}

oa_str_list turn_change_ids(turn_changes changes, oa_arena *arena)
{
    oa_str_list ids = {0};
    for (size_t i = 0; i < changes.count; i++)
        OA_APPEND(arena, &ids, changes.items[i].id);
    return ids;
}

static void discard(pending *queue, const turn_change *change, const turn_listener *listener, oa_arena *arena)
{
    tools_outcome outcome;
    oa_error settled_already;
    if (pending_discard(queue, change->id, OA_STR("approvals = \"deny\""), arena, &outcome, &settled_already))
        turn_send_result(listener, change->tool, false,
                         oa_str_format(arena, "discarded by the deny policy: %.*s", OA_STR_ARG(outcome.summary)));
}

static bool apply(pending *queue, const turn_change *change, const turn_listener *listener, oa_arena *arena,
                  oa_error *error)
{
    if (change->in_doubt)
        return oa_fail(error, OA_ERROR_DENIED, "%.*s may repeat an effect, so a person has to approve it",
                       OA_STR_ARG(change->id));
    tools_outcome outcome;
    if (!pending_approve(queue, change->id, PENDING_BY_POLICY, arena, &outcome, error))
        return error->kind == OA_ERROR_NOT_FOUND; /* a person was quicker */
    if (!turn_check_outcome(&outcome, arena, error))
        return false;
    turn_send_result(listener, change->tool, true, oa_str_format(arena, "applied: %.*s", OA_STR_ARG(outcome.summary)));
    return true;
}

bool turn_settle(pending *queue, turn_changes staged, agent_approvals policy, const turn_listener *listener,
                 oa_arena *arena, oa_error *error)
{
    for (size_t i = 0; i < staged.count; i++) {
        const turn_change *change = &staged.items[i];
        if (policy == AGENT_APPROVALS_DENY)
            discard(queue, change, listener, arena);
        if (policy == AGENT_APPROVALS_AUTO && !apply(queue, change, listener, arena, error)) {
            turn_send_result(listener, change->tool, false, oa_cstr(error->message));
            return false;
        }
    }
    return true;
}

void turn_discard(pending *queue, oa_str_list ids, const char *note, oa_arena *arena)
{
    for (size_t i = 0; i < ids.count; i++) {
        tools_outcome outcome;
        oa_error settled_already;
        pending_discard(queue, ids.items[i], oa_cstr(note), arena, &outcome, &settled_already);
    }
}
