/* conifer run: one task, as it happens, and then a review of what it staged. */
#include "engine/grants/grants.h"
#include "oa/file.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/review.h"
#include "tools/conifer/turn.h"
#include "tools/conifer/verbs.h"

#include <unistd.h>

/* The Host takes no larger body. */
#define TASK_LIMIT ((size_t)4 << 20)

typedef struct watcher {
    cli *cli;
    oa_str_list staged;
    host_turn_event_which last;
} watcher;

static bool watch(void *context, const host_turn_event *event, oa_error *error)
{
    watcher *self = context;
    (void)error;
    self->last = event->which;
    if (event->which == HOST_TURN_EVENT_IS_PENDING)
        OA_APPEND(self->cli->arena, &self->staged, oa_str_copy(self->cli->arena, event->pending.id));
    if (self->cli->json)
        cli_print_json(self->cli, &host_turn_event_descriptor, event);
    else if (event->which == HOST_TURN_EVENT_IS_ANSWER)
        display_text(stdout, event->answer.text);
    else
        turn_show_event(event, "");
    return true;
}

static bool read_task(cli *cli, oa_str *task)
{
    *task = display_join(cli->operands, " ", cli->arena);
    if (oa_str_is(*task, "-") &&
        !oa_file_read_fd(STDIN_FILENO, "standard input", TASK_LIMIT, cli->arena, task, &cli->error))
        return false;
    *task = oa_str_skip_bom(*task);
    if (oa_str_trim(*task).len == 0)
        return oa_fail(&cli->error, OA_ERROR_INVALID, "the task is empty");
    return oa_utf8_is_valid(*task) || oa_fail(&cli->error, OA_ERROR_INVALID, "the task is not UTF-8");
}

static bool compose_request(cli *cli, oa_str agent, oa_str_list grant_flags, host_task_request *request)
{
    tools_grants grants;
    if (!read_task(cli, &request->task) || !grants_compose(grant_flags, NULL, cli->arena, &grants, &cli->error))
        return false;
    if (grant_flags.count > 0)
        request->grants = tools_grants_to_json(&grants, cli->arena);
    if (agent.ptr) {
        request->agent = OA_NEW(cli->arena, host_task_request_agent);
        *request->agent = (host_task_request_agent){.which = HOST_TASK_REQUEST_AGENT_IS_STRING, .string = agent};
    }
    return true;
}

static int run_task(cli *cli, const oa_client *client, const host_run_task_args *args, review_mode mode)
{
    watcher seen = {.cli = cli};
    host_run_task_stream stream = {.context = &seen, .ok = watch};
    host_run_task_result result;
    if (!host_client_run_task(client, args, &stream, cli->arena, &result, &cli->error))
        return cli_report(cli);

    /* A turn that was cut short may have staged half of what it meant to. */
    bool answered = seen.last == HOST_TURN_EVENT_IS_ANSWER;
    if (!answered && mode == REVIEW_APPROVE)
        mode = REVIEW_LEAVE;
    if (seen.staged.count > 0 && !review_changes(cli, client, &seen.staged, mode))
        return cli_report(cli);
    return answered ? CLI_OK : CLI_FAILED;
}

static int run(cli *cli)
{
    oa_str agent = {0};
    oa_str_list grants = {0};
    oa_opt_bool yes = {0};
    oa_opt_bool review = {0};
    const cli_flag flags[] = {
        {.name = "agent", .value = "NAME", .text = &agent, .help = "A stored agent (the one named default)"},
        {.name = "grant", .value = "KIND:SCOPE", .list = &grants, .help = "Allow only this; may repeat"},
        REVIEW_FLAGS(&yes, &review),
        {0},
    };
    oa_client client;
    host_run_task_args args = {0};
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    if (!compose_request(cli, agent, grants, &args.body))
        return cli_report(cli);
    return run_task(cli, &client, &args, review_mode_of(cli, yes, review));
}

const cli_verb run_verb = {
    .name = "run",
    .operands = "TASK...",
    .summary = "Give an agent a task, and review the changes that it stages",
    .details = "The answer goes to standard output, and all else to standard error. The task - is read from standard\n"
               "input. Ctrl-C ends the turn.",
    .run = run,
};
