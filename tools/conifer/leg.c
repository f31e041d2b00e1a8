/* conifer leg: what canopy runs inside a leg's sandbox. The help leaves it out. */
#include "engine/agent/tasks.h"
#include "engine/base/home.h"
#include "engine/base/words.h"
#include "engine/canopy/tunnel.h"
#include "engine/config/config.h"
#include "engine/engine.h"
#include "oa/file.h"
#include "tools/conifer/verbs.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

/* The proxy counts the turns, so the agent's own limit is the most that it takes. */
#define MAX_STEPS 1000

#define PERSONA                                                                                                     \
    "You are a coding agent, and work alone. Whatever you stage is approved at once, so your next call sees it. A " \
    "command that writes shows you no output."

/* A sandbox dies with the Host only once it is set up. A Host that died sooner has left this pipe without a reader. */
static bool check_supervised(oa_error *error)
{
    struct pollfd out = {.fd = STDOUT_FILENO};
    return poll(&out, 1, 0) <= 0 || oa_fail(error, OA_ERROR_UNAVAILABLE, "the Host has gone");
}

static int enter(cli *cli)
{
    oa_opt_bool tunnels = {0};
    const cli_flag flags[] = {{.name = "tunnel", .boolean = &tunnels, .help = "Open the way to the proxy"}, {0}};
    if (!cli_parse(cli, flags))
        return cli->status;
    const char *home = getenv("HOME");
    if (!check_supervised(&cli->error) || (home && !oa_file_make_folders(home, 0700, &cli->error)) ||
        (tunnels.value && !tunnel_offer(PROCESS_CHANNEL_FD, &cli->error)))
        return cli_report(cli);
    word_list argv = {.arena = cli->arena};
    for (size_t i = 0; i < cli->operands.count; i++)
        words_add(&argv, cli->operands.items[i].ptr);
    execv(cli->operands.items[0].ptr, (char *const *)words_finish(&argv));
    oa_error_set_errno(&cli->error, "cannot run %s", cli->operands.items[0].ptr);
    return cli_report(cli);
}

typedef struct lone_turn {
    cli *cli;
    pending *queue;
    turn_listener listener;
    oa_str tool; /* of the call that is under way */
    bool has_answered;
} lone_turn;

/* The sandbox is the guard and nobody is there to ask. At the turn's end it would be too late for a leg that is killed.
 */
static void approve_at_once(lone_turn *self, oa_str id)
{
    turn_change change = {.id = id, .tool = self->tool};
    oa_error sent_as_an_event;
    turn_settle(self->queue, (turn_changes){.items = &change, .count = 1}, AGENT_APPROVALS_AUTO, &self->listener,
                self->cli->arena, &sent_as_an_event);
}

static void take_event(void *context, const host_turn_event *event)
{
    lone_turn *self = context;
    self->has_answered = event->which == HOST_TURN_EVENT_IS_ANSWER;
    if (event->which == HOST_TURN_EVENT_IS_TOOL_CALL)
        self->tool = event->tool_call.name;
    if (event->which == HOST_TURN_EVENT_IS_PENDING)
        approve_at_once(self, event->pending.id);
    else
        cli_print_json(self->cli, &host_turn_event_descriptor, event);
}

static bool is_cancelled(void *context)
{
    (void)context;
    return false;
}

static int take_turn(cli *cli, engine *host)
{
    host_task_request_agent agent = {.which = HOST_TASK_REQUEST_AGENT_IS_AGENT_SPEC,
                                     .agent_spec = {.name = OA_STR("leg"), .persona = OA_STR(PERSONA)}};
    const host_task_request request = {.task = cli->operands.items[0], .agent = &agent};
    task accepted;
    if (!tasks_accept(host->tasks, &request, cli->arena, &accepted, &cli->error))
        return cli_report(cli);
    lone_turn turn = {.cli = cli, .queue = host->pending};
    turn.listener = (turn_listener){.on_event = take_event, .is_cancelled = is_cancelled, .context = &turn};
    tasks_run(host->tasks, &accepted, &turn.listener, cli->arena);
    return turn.has_answered ? CLI_OK : CLI_FAILED;
}

/* An engine without listeners, in a home of its own that ends with the sandbox. */
static int run_agent(cli *cli)
{
    control_serve_settings settings = {.max_steps = oa_some_int(MAX_STEPS)};
    const cli_flag flags[] = {
        {.name = "upstream", .value = "URL", .text = &settings.upstream, .help = "The proxy"},
        {.name = "model", .value = "NAME", .text = &settings.upstream_model, .help = "The model to ask for"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    OA_APPEND(cli->arena, &settings.grant, OA_STR("exec:*"));
    control_config config;
    int lock;
    const char *home = home_open(cli->arena, &cli->error);
    if (!home || !config_load(home, &settings, cli->arena, &config, &cli->error) ||
        !home_lock(home, &lock, &cli->error))
        return cli_report(cli);
    engine *host = engine_open(home, &config, OA_STR(""), &cli->error);
    int status = host ? take_turn(cli, host) : cli_report(cli);
    engine_close(host);
    close(lock);
    return status;
}

static const cli_verb enter_verb = {
    .name = "enter", .operands = "COMMAND...", .summary = "Prepare the sandbox, and become the harness", .run = enter};
static const cli_verb agent_verb = {
    .name = "agent", .operands = "GOAL", .summary = "Be the conifer harness", .run = run_agent};

const cli_verb leg_verb = {.name = "leg", .verbs = (const cli_verb *const[]){&enter_verb, &agent_verb, NULL}};
