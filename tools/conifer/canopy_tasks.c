/* conifer canopy plan, run, tasks, events and kill. */
#include "canopy_client.h"
#include "engine/base/timestamp.h"
#include "engine/proxy/money.h"
#include "host_client.h"
#include "tools/conifer/canopy.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/stop_signals.h"
#include "tools/conifer/terms.h"
#include "tools/conifer/turn.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#define POLL_NANOSECONDS 100000000
#define GOAL_GIST 60

/* clang-format off */
#define BUDGET_FLAG(budget) {.name = "budget", .value = "DOLLARS", .text = (budget), .help = "Spend no more than this"}
/* clang-format on */

static bool read_budget(cli *cli, oa_str text, oa_opt_int *nanousd)
{
    nanousd->set = text.ptr != NULL;
    return !text.ptr || money_parse(text, &nanousd->value, &cli->error) || oa_fail_context(&cli->error, "--budget");
}

static int report_refusal(cli *cli, const oa_http_reply *reply, const host_canopy_envelope *envelope)
{
    if (!remote_echo(cli, reply))
        display_line(stderr, DISPLAY_RED, "refused (%s): %s", envelope->error->code.ptr, envelope->error->message.ptr);
    return CLI_FAILED;
}

static int plan(cli *cli)
{
    oa_str budget = {0};
    oa_client client;
    host_canopy_plan_args args = {0};
    host_canopy_plan_result result;
    const cli_flag flags[] = {
        BUDGET_FLAG(&budget),
        {.name = "port", .value = "N", .integer = &args.body.port, .help = "Expect the proxy on this port"},
        {0},
    };
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    args.body.instance = cli->operands.items[0];
    if (!read_budget(cli, budget, &args.body.budget_nanousd) ||
        !host_client_canopy_plan(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (result.ok->error)
        return report_refusal(cli, &result.http, result.ok);
    canopy_admission admission;
    remote_read(cli, result.ok->data, &canopy_admission_descriptor, &admission);
    if (!remote_echo(cli, &result.http))
        cli_print("Admitted: %.*s would run with %s, through the proxy on port %" PRId64 ".\n",
                  OA_STR_ARG(admission.instance), money_spell(admission.budget_nanousd, cli->arena).ptr,
                  admission.port);
    return CLI_OK;
}

/* A task's events on their way to the terminal. */
typedef struct follower {
    cli *cli;
    const oa_client *client;
    oa_str id;
    int64_t seen;
    canopy_outcome outcome;
    bool is_settled;
} follower;

static void show_event(const follower *self, const canopy_event *event, oa_arena *arena)
{
    host_turn_event turn;
    oa_error unknown;
    if (event->type == CANOPY_EVENT_TYPE_LEG_SETTLED)
        display_line(stderr, DISPLAY_DIM, "task %s ended (%.*s) after %" PRId64 " turn%s, and cost %s", self->id.ptr,
                     OA_STR_ARG(canopy_outcome_name(event->outcome)), event->turns.value,
                     event->turns.value == 1 ? "" : "s", money_spell(event->cost_nanousd.value, arena).ptr);
    if (!event->event || !host_turn_event_from_json(event->event, arena, &turn, &unknown))
        return;
    if (turn.which == HOST_TURN_EVENT_IS_ANSWER)
        display_text(stdout, turn.answer.text);
    else
        turn_show_event(&turn, "");
}

static bool show_news(follower *self, oa_arena *arena)
{
    cli borrowed = {.arena = arena};
    oa_client client = *self->client;
    host_canopy_task_events_result result;
    canopy_replay replay;
    oa_http_header_add(arena, &client.query, "after", oa_str_format(arena, "%" PRId64, self->seen));
    if (!host_client_canopy_task_events(&client, &(host_canopy_task_events_args){.id = self->id}, arena, &result,
                                        &self->cli->error))
        return false;
    remote_read(&borrowed, result.ok->data, &canopy_replay_descriptor, &replay);
    for (size_t i = 0; i < replay.events.count; i++) {
        const canopy_event *event = &replay.events.items[i];
        self->seen = event->seq;
        self->outcome = event->outcome ? event->outcome : self->outcome;
        self->is_settled = event->type == CANOPY_EVENT_TYPE_TASK_SETTLED;
        if (self->cli->json)
            cli_print_json(&borrowed, &canopy_event_descriptor, event);
        else
            show_event(self, event, arena);
    }
    return true;
}

/* One of `stop_signals`, which are blocked, kills the task. */
static int follow(follower *self, const sigset_t *stop_signals)
{
    oa_arena arena = {0};
    bool is_following = show_news(self, &arena);
    for (; is_following && !self->is_settled; is_following = show_news(self, &arena)) {
        canopy_kill_task_result killed;
        oa_error had_ended;
        oa_arena_reset(&arena);
        if (sigtimedwait(stop_signals, NULL, &(struct timespec){.tv_nsec = POLL_NANOSECONDS}) > 0)
            canopy_client_kill_task(self->client, &(canopy_kill_task_args){.id = self->id}, &arena, &killed,
                                    &had_ended);
    }
    int status = !is_following ? cli_report(self->cli) : self->outcome == CANOPY_OUTCOME_ANSWERED ? CLI_OK : CLI_FAILED;
    oa_arena_free(&arena);
    return status;
}

static bool read_run_flags(cli *cli, oa_str budget, oa_str wall_clock, host_canopy_run_request *request)
{
    int64_t ms = 0;
    if (wall_clock.ptr && !duration_parse(wall_clock, &ms, &cli->error))
        return oa_fail_context(&cli->error, "--wall-clock");
    request->wall_clock_secs = (oa_opt_int){.set = wall_clock.ptr != NULL, .value = ms / 1000};
    request->instance = cli->operands.items[0];
    request->goal = display_join((oa_str_list){.items = cli->operands.items + 1, .count = cli->operands.count - 1}, " ",
                                 cli->arena);
    if (!oa_utf8_is_valid(request->goal))
        return oa_fail(&cli->error, OA_ERROR_INVALID, "the goal is not UTF-8");
    const char *asked = request->cwd.ptr;
    request->cwd = oa_cstr(realpath(asked, oa_arena_alloc(cli->arena, PATH_MAX)));
    return (request->cwd.ptr || oa_fail_errno(&cli->error, "cannot work in %s", asked)) &&
           read_budget(cli, budget, &request->budget_nanousd);
}

/* A proxy is started only for a task that lacks nothing else. */
static bool place(cli *cli, const oa_client *client, const host_canopy_run_args *args, oa_opt_int port,
                  host_canopy_run_result *result)
{
    proxy_link link;
    if (!host_client_canopy_run(client, args, cli->arena, result, &cli->error))
        return false;
    const host_canopy_envelope_error *refusal = result->ok->error;
    if (!refusal || canopy_refusal_named(refusal->code) != CANOPY_REFUSAL_PROXY_UNREACHABLE)
        return true;
    return terms_ensure_proxy(cli, port, &link) &&
           host_client_canopy_run(client, args, cli->arena, result, &cli->error);
}

static int run(cli *cli)
{
    oa_str budget = {0}, wall_clock = {0};
    oa_opt_int port = {0};
    oa_opt_bool detaches = {0};
    host_canopy_run_args args = {.body.cwd = OA_STR(".")};
    const cli_flag flags[] = {
        BUDGET_FLAG(&budget),
        {.name = "cwd", .value = "DIR", .text = &args.body.cwd, .help = "The one folder that it may write (.)"},
        {.name = "max-turns",
         .value = "N",
         .integer = &args.body.max_turns,
         .help = "Allow this many model calls (12)"},
        {.name = "wall-clock", .value = "DURATION", .text = &wall_clock, .help = "Allow this much time (30m)"},
        {.name = "detach", .boolean = &detaches, .help = "Print the task's id, and do not wait"},
        PROXY_PORT_FLAG(&port),
        {0},
    };
    oa_client client;
    host_canopy_run_result result;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    sigset_t stop_signals = stop_signals_block();
    if (!read_run_flags(cli, budget, wall_clock, &args.body) || !place(cli, &client, &args, port, &result))
        return cli_report(cli);
    if (result.ok->error)
        return report_refusal(cli, &result.http, result.ok);
    canopy_placement placed;
    remote_read(cli, result.ok->data, &canopy_placement_descriptor, &placed);
    if (!remote_echo(cli, &result.http) && detaches.value)
        cli_print("%.*s\n", OA_STR_ARG(placed.task));
    return detaches.value ? CLI_OK
                          : follow(&(follower){.cli = cli, .client = &client, .id = placed.task}, &stop_signals);
}

static int events(cli *cli)
{
    oa_opt_bool follows = {0};
    oa_client client;
    const cli_flag flags[] = {{.name = "follow", .boolean = &follows, .help = "Go on until the task is settled"}, {0}};
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    follower self = {.cli = cli, .client = &client, .id = cli->operands.items[0]};
    sigset_t none;
    sigemptyset(&none);
    if (follows.value)
        return follow(&self, &none);
    if (!cli->json)
        return show_news(&self, cli->arena) ? CLI_OK : cli_report(cli);
    host_canopy_task_events_result result;
    if (!host_client_canopy_task_events(&client, &(host_canopy_task_events_args){.id = self.id}, cli->arena, &result,
                                        &cli->error))
        return cli_report(cli);
    remote_echo(cli, &result.http);
    return CLI_OK;
}

static int list_tasks(cli *cli)
{
    oa_client client;
    host_canopy_tasks_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_canopy_tasks(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    oa_arena *arena = cli->arena;
    canopy_tasks tasks = {0};
    if (!canopy_tasks_from_json(result.ok->data, arena, &tasks, &cli->error))
        return cli_report(cli);
    display_table table = {.arena = arena};
    display_row(&table, OA_STR("TASK"), OA_STR("INSTANCE"), OA_STR("STARTED"), OA_STR("STATE"), OA_STR("OUTCOME"),
                OA_STR("TURNS"), OA_STR("COST"), OA_STR("BUDGET"), OA_STR("GOAL"));
    for (size_t i = 0; i < tasks.count; i++) {
        const canopy_task *row = &tasks.items[i];
        display_row(
            &table, row->task, row->instance, display_time(row->started_ms / 1000, arena),
            canopy_disposition_name(row->disposition), canopy_outcome_name(row->outcome),
            oa_str_format(arena, "%" PRId64, row->turns),
            oa_str_format(arena, "%s%s", money_spell(row->cost_nanousd, arena).ptr, row->provisional.value ? "+" : ""),
            money_spell(row->budget_nanousd, arena), display_gist(row->goal, GOAL_GIST, arena));
    }
    display_print_table(&table, "There are no tasks. `conifer canopy run` starts one.");
    return CLI_OK;
}

static int kill_task(cli *cli)
{
    oa_client client;
    canopy_kill_task_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!canopy_client_kill_task(&client, &(canopy_kill_task_args){.id = cli->operands.items[0]}, cli->arena, &result,
                                 &cli->error))
        return cli_report(cli);
    const canopy_task *ended = result.ok;
    oa_str spend =
        terms_describe_spend(ended->turns, ended->input_tokens, ended->output_tokens, ended->cost_nanousd, cli->arena);
    if (!remote_echo(cli, &result.http))
        cli_print("%s is %s: %s\n", ended->task.ptr, canopy_disposition_name(ended->disposition).ptr, spend.ptr);
    return CLI_OK;
}

const cli_verb canopy_plan_verb = {
    .name = "plan", .operands = "INSTANCE", .summary = "Say whether a task would be admitted", .run = plan};
const cli_verb canopy_run_verb = {
    .name = "run",
    .operands = "INSTANCE GOAL...",
    .summary = "Give an instance a task, and follow it",
    .details = "The answer goes to standard output, and all else to standard error. Ctrl-C kills the task. A proxy is\n"
               "started if none is running.",
    .run = run,
};
const cli_verb canopy_tasks_verb = {.name = "tasks", .summary = "List the tasks and their costs", .run = list_tasks};
const cli_verb canopy_events_verb = {
    .name = "events", .operands = "TASK", .summary = "Replay what a task did", .run = events};
const cli_verb canopy_kill_verb = {.name = "kill", .operands = "TASK", .summary = "End a task now", .run = kill_task};
