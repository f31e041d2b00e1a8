/* conifer flow run and resume: starting a run, or moving it on, and following it until it ends or parks. */
#include "ensemble_types.h"
#include "tools/conifer/flow.h"
#include "tools/conifer/turn.h"

#include <time.h>

#define POLL_NANOSECONDS 100000000

typedef struct follower {
    cli *cli;
    oa_client client;
    oa_opt_bool yes;
    oa_opt_bool review;
    oa_opt_bool detach;
    oa_str run;
    oa_str step;       /* the last that polling has shown */
    oa_str_list asked; /* the changes that have been up for review */
} follower;

/* clang-format off */
#define FOLLOWER_FLAGS(self) \
    REVIEW_FLAGS(&(self)->yes, &(self)->review), \
    {.name = "detach", .boolean = &(self)->detach, .help = "Print the run's id, and do not follow it"}
/* clang-format on */

/* A change that fails to settle leaves the run waiting, so the failure is told and the following goes on. */
static void review_once(follower *self, oa_str_list waiting)
{
    cli *cli = self->cli;
    oa_str_list fresh = {0};
    for (size_t i = 0; i < waiting.count; i++) {
        if (!oa_str_list_contains(self->asked, waiting.items[i])) {
            OA_APPEND(cli->arena, &fresh, waiting.items[i]);
            OA_APPEND(cli->arena, &self->asked, oa_str_copy(cli->arena, waiting.items[i]));
        }
    }
    if (fresh.count > 0 && !review_changes(cli, &self->client, &fresh, review_mode_of(cli, self->yes, self->review)))
        cli_report(cli);
}

static void show_event(const host_run_event *event)
{
    switch (event->which) {
    case HOST_RUN_EVENT_IS_RUN_START:
        display_line(stderr, DISPLAY_DIM, "run %s of %s", event->run_start.run_id.ptr, event->run_start.workflow.ptr);
        break;
    case HOST_RUN_EVENT_IS_STEP_START:
        display_line(stderr, DISPLAY_PLAIN, "%s: %s", event->step_start.step.ptr,
                     event->step_start.attempt > 1 ? "trying again" : "started");
        break;
    case HOST_RUN_EVENT_IS_STEP_MODEL_LOADING:
        display_line(stderr, DISPLAY_DIM, "  loading %s", event->step_model_loading.model.ptr);
        break;
    case HOST_RUN_EVENT_IS_STEP_EVENT:
        turn_show_event(&event->step_event.event, "  ");
        if (event->step_event.event.which == HOST_TURN_EVENT_IS_ANSWER)
            display_text(stderr, event->step_event.event.answer.text);
        break;
    case HOST_RUN_EVENT_IS_STEP_WAITING:
        display_line(stderr, DISPLAY_YELLOW, "%s: waiting for approval", event->step_waiting.step.ptr);
        break;
    case HOST_RUN_EVENT_IS_STEP_END:
        flow_show_step(stderr, event->step_end.step, event->step_end.ok, event->step_end.ms);
        break;
    case HOST_RUN_EVENT_IS_NODE_SKIPPED:
        display_line(stderr, DISPLAY_DIM, "%s: skipped", event->node_skipped.step.ptr);
        break;
    default:
        break;
    }
}

static bool take_event(void *context, const host_run_event *event, oa_error *error)
{
    follower *self = context;
    (void)error;
    if (event->which == HOST_RUN_EVENT_IS_RUN_START)
        self->run = oa_str_copy(self->cli->arena, event->run_start.run_id);
    if (self->cli->json)
        cli_print_json(self->cli, &host_run_event_descriptor, event);
    else if (self->detach.value)
        cli_print("%.*s\n", OA_STR_ARG(self->run));
    else
        show_event(event);
    if (event->which == HOST_RUN_EVENT_IS_STEP_WAITING)
        review_once(self, event->step_waiting.pending);
    return !self->detach.value;
}

static int conclude(cli *cli, const flow_state *state)
{
    if (!cli->json)
        flow_describe(cli, state, stderr);
    return state->detail.outcome && state->detail.outcome != RUNS_OUTCOME_COMPLETED ? CLI_FAILED : CLI_OK;
}

static int start(follower *self, const host_run_workflow_args *args)
{
    cli *cli = self->cli;
    host_run_workflow_stream stream = {.context = self, .ok = take_event};
    host_run_workflow_result result;
    oa_error error; /* a review along the way uses the command's own */
    flow_state state;
    if (host_client_run_workflow(&self->client, args, &stream, cli->arena, &result, &error))
        return flow_fetch(cli, &self->client, self->run, &state) ? conclude(cli, &state) : cli_report(cli);
    if (self->detach.value && self->run.ptr)
        return CLI_OK;
    cli->error = error;
    /* The Host will not say which of two causes it is, but the workflow has just been read. */
    if (result.not_found)
        oa_error_set(&cli->error, OA_ERROR_NOT_FOUND, "%s is not enabled: start the Host with --enable %s",
                     args->name.ptr, args->name.ptr);
    return cli_report(cli);
}

static bool fetch_input_schema(follower *self, oa_str name, const oa_json **schema)
{
    cli *cli = self->cli;
    host_get_workflow_args args = {.name = name};
    host_get_workflow_result result;
    if (!host_client_get_workflow(&self->client, &args, cli->arena, &result, &cli->error))
        return result.not_found &&
               oa_fail(&cli->error, OA_ERROR_NOT_FOUND, "%s; see `conifer flow list`, and fork a built-in one first",
                       cli->error.message);
    ensemble_outline outline;
    remote_read_extra(cli, result.ok->extra, &ensemble_outline_descriptor, &outline);
    *schema = outline.input_schema ? ensemble_input_schema_to_json(outline.input_schema, cli->arena) : NULL;
    return true;
}

static int run(cli *cli)
{
    follower self = {.cli = cli};
    host_run_workflow_body body = {0};
    const cli_flag flags[] = {
        {.name = "input", .value = "TEXT", .text = &body.input, .help = "What {{input}} stands for"},
        {.name = "retry", .value = "RUN", .text = &body.retried_from, .help = "Reuse this failed run's finished steps"},
        FOLLOWER_FLAGS(&self),
        {0},
    };
    const oa_json *schema;
    if (!remote_begin(cli, flags, &self.client))
        return cli->status;
    if (!fetch_input_schema(&self, cli->operands.items[0], &schema))
        return cli_report(cli);
    if (!flow_read_inputs(cli, schema, &body.inputs))
        return cli->status;
    return start(&self, &(host_run_workflow_args){.name = cli->operands.items[0], .body = &body});
}

static void show_progress(follower *self, const runs_progress *progress)
{
    if (progress->step.ptr && !oa_str_equal(progress->step, self->step)) {
        self->step = oa_str_copy(self->cli->arena, progress->step);
        if (!self->cli->json)
            display_line(stderr, DISPLAY_PLAIN, "%s: started", self->step.ptr);
    }
    review_once(self, progress->pending);
}

/* A resumed run has no stream. Each look has an arena of its own, as there may be hours of them. */
static bool wait_for_rest(follower *self)
{
    oa_arena arena = {0};
    cli look = {.arena = &arena};
    bool fetched;
    for (flow_state state; (fetched = flow_fetch(&look, &self->client, self->run, &state)); oa_arena_reset(&arena)) {
        if (state.reply.ok->state != HOST_SESSION_STATE_RUNNING && state.reply.ok->state != HOST_SESSION_STATE_PAUSED)
            break;
        if (state.detail.progress)
            show_progress(self, state.detail.progress);
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    oa_arena_free(&arena);
    return fetched || oa_fail(&self->cli->error, look.error.kind, "%s", look.error.message);
}

static int follow(follower *self, const oa_http_reply *dispatched)
{
    cli *cli = self->cli;
    flow_state state;
    if (self->detach.value) {
        if (!remote_echo(cli, dispatched))
            cli_print("%s\n", self->run.ptr);
        return CLI_OK;
    }
    if (!wait_for_rest(self) || !flow_fetch(cli, &self->client, self->run, &state))
        return cli_report(cli);
    remote_echo(cli, &state.reply.http);
    return conclude(cli, &state);
}

static int resume_early(follower *self)
{
    cli *cli = self->cli;
    host_run_now_result result;
    if (cli->operands.count > 1)
        return cli_misuse(cli, "--now takes no inputs");
    if (!host_client_run_now(&self->client, &(host_run_now_args){.id = self->run}, cli->arena, &result, &cli->error))
        return cli_report(cli);
    return follow(self, &result.http);
}

static int resume_with_inputs(follower *self)
{
    cli *cli = self->cli;
    flow_state state;
    host_resume_run_body body = {0};
    if (!flow_fetch(cli, &self->client, self->run, &state))
        return cli_report(cli);
    if (!flow_read_inputs(cli, state.detail.input_schema, &body.inputs))
        return cli->status;
    /* No body ends a pause, and an empty one takes a gate's defaults. */
    bool has_body = body.inputs || state.detail.input_schema;
    host_resume_run_args args = {.id = self->run, .body = has_body ? &body : NULL};
    host_resume_run_result result;
    if (!host_client_resume_run(&self->client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    return follow(self, &result.http);
}

static int resume(cli *cli)
{
    follower self = {.cli = cli};
    oa_opt_bool now = {0};
    const cli_flag flags[] = {
        {.name = "now", .boolean = &now, .help = "Start a scheduled run's next cycle early"},
        FOLLOWER_FLAGS(&self),
        {0},
    };
    if (!remote_begin(cli, flags, &self.client))
        return cli->status;
    self.run = cli->operands.items[0];
    return now.value ? resume_early(&self) : resume_with_inputs(&self);
}

const cli_verb flow_run_verb = {
    .name = "run",
    .operands = "NAME [KEY=VALUE...]",
    .summary = "Run a workflow, and follow it until it ends or parks",
    .details = "The result goes to standard output, and progress to standard error. After Ctrl-C the run goes on.",
    .run = run,
};

const cli_verb flow_resume_verb = {
    .name = "resume",
    .operands = "RUN [KEY=VALUE...]",
    .summary = "End a run's pause or fill in its input gate, and follow it",
    .run = resume,
};
