/*
 * One turn of an agent: the model calls tools until it answers. Tasks and workflow steps both take turns.
 *
 * A turn runs on its caller's thread, and so do its callbacks. It sends tool_call, tool_result, denied and pending
 * events; the first and the last event of a stream are the caller's to send.
 */
#ifndef ENGINE_AGENT_TURN_H
#define ENGINE_AGENT_TURN_H

#include "engine/agent/agents.h"
#include "engine/model/model.h"
#include "engine/pending/pending.h"
#include "engine/tools/tools.h"

/* What turns are taken with. All of it outlives them. */
typedef struct turn_parts {
    agents *agents;
    model *model;
    toolbox *toolbox;
    pending *pending;
    int64_t max_steps; /* how often one turn may ask the model */
} turn_parts;

/* The id of the model that turns are served by; absent if there is none. */
oa_str turn_model(const turn_parts *parts, oa_arena *arena);

/* Who takes a turn, and with what authority. */
typedef struct turn_brief {
    host_agent_spec agent;
    bool by_name; /* the agent was asked for by its name */
    tools_grants grants;
} turn_brief;

/*
 * Finds the agent, which is `inline_agent` if that is not NULL, and narrows the Host's grants to `grants`, or else to
 * the agent's. An unknown name, a bad spec and grants that are wider than the Host's are OA_ERROR_INVALID.
 */
bool turn_prepare(const turn_parts *parts, oa_str name, const host_agent_spec *inline_agent, const oa_json *grants,
                  oa_arena *arena, turn_brief *brief, oa_error *error);

/* What follows the grants in a `conifer run` command that takes this turn again. */
oa_str turn_run_words(const turn_brief *brief, oa_str task, oa_arena *arena);

typedef struct turn_listener {
    void (*on_event)(void *context, const host_turn_event *event);
    bool (*is_cancelled)(void *context);
    void *context;
} turn_listener;

typedef struct turn_change {
    oa_str id;
    oa_str tool;
    bool in_doubt; /* no policy may approve it */
} turn_change;

typedef struct turn_changes {
    OA_LIST_OF(turn_change);
} turn_changes;

oa_str_list turn_change_ids(turn_changes changes, oa_arena *arena);

/* What a turn did, however it ended. */
typedef struct turn_report {
    oa_str answer;
    bool cut_short; /* at the model's length limit, as a note at the answer's end says */
    turn_changes staged;
    oa_str model; /* absent unless one replied */
    int64_t prompt_tokens;
    int64_t completion_tokens;
    int64_t model_calls;
    int64_t tool_calls;
    int64_t denied;
    int64_t trimmed;
} turn_report;

/* False if the turn was aborted, and the error says why. What it staged stays staged. */
bool turn_take(const turn_parts *parts, const turn_brief *brief, oa_str session, oa_str task,
               const turn_listener *listener, oa_arena *arena, turn_report *report, oa_error *error);

/* `aborted` if there is a reason, and else `answer`. */
host_turn_event turn_last_event(oa_str answer, oa_str reason);

/* Calls one tool, with its events, and adds the change that it may stage to `staged`. */
tool_result turn_call_tool(toolbox *tools, const tool_caller *caller, oa_str name, const oa_json *args,
                           const turn_listener *listener, oa_arena *arena, turn_changes *staged);

/* A failed tool's output, short enough for an error: its end, which is where a command says what went wrong. */
oa_str turn_gist(oa_str output, oa_arena *arena);

/* Fails if the change was a call that ran and failed. */
bool turn_check_outcome(const tools_outcome *outcome, oa_arena *arena, oa_error *error);

void turn_send_result(const turn_listener *listener, oa_str tool_name, bool ok, oa_str summary);

/*
 * Applies or discards staged changes as `policy` says, with a tool_result event for each. Under auto, the first
 * change that is in doubt, cannot be applied or fails leaves the rest staged, because they may build on it; the
 * error then says why, and is OA_ERROR_DENIED if only a person's approval is lacking.
 */
bool turn_settle(pending *queue, turn_changes staged, agent_approvals policy, const turn_listener *listener,
                 oa_arena *arena, oa_error *error);

/* Discards those of the changes that are still staged, with `note` as the reason. */
void turn_discard(pending *queue, oa_str_list ids, const char *note, oa_arena *arena);

#endif
