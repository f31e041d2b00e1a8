/* conifer flow, and those of its verbs that steer a run in one call. */
#include "tools/conifer/flow.h"

#include "control_client.h"
#include "tools/conifer/verbs.h"

static int pause_run(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    host_pause_run_args args = {.id = cli->operands.items[0]};
    host_pause_run_result result;
    if (!host_client_pause_run(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "%s will pause after its current step.", args.id.ptr);
    return CLI_OK;
}

static int cancel_run(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    control_cancel_run_args args = {.id = cli->operands.items[0]};
    control_cancel_run_result result;
    if (!control_client_cancel_run(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "%s %s.", args.id.ptr,
                     result.ok->ended ? "is cancelled" : "will stop after its current step");
    return CLI_OK;
}

static int tell_opened(cli *cli, const oa_http_reply *reply, const control_opened_gates *gates)
{
    if (remote_echo(cli, reply))
        return CLI_OK;
    for (size_t i = 0; i < gates->opened.count; i++)
        display_line(stdout, DISPLAY_PLAIN, "Opened %s in %s.", gates->opened.items[i].step.ptr,
                     gates->opened.items[i].run.ptr);
    return CLI_OK;
}

static int sweep(cli *cli)
{
    oa_client client;
    control_sweep_gates_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!control_client_sweep_gates(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    return tell_opened(cli, &result.http, result.ok);
}

static int deliver_event(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    control_deliver_event_args args = {
        .body = {.name = cli->operands.items[0],
                 .payload = cli->operands.count > 1 ? cli->operands.items[1] : (oa_str){0}},
    };
    control_deliver_event_result result;
    if (!control_client_deliver_event(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (result.ok->opened.count == 0 && !cli->json)
        cli_note("No run waits for %s, so it was dropped.\n", args.body.name.ptr);
    return tell_opened(cli, &result.http, result.ok);
}

static const cli_verb pause_verb = {
    .name = "pause",
    .operands = "RUN",
    .summary = "Pause a run at its next step, for at most five minutes",
    .run = pause_run,
};

static const cli_verb cancel_verb = {
    .name = "cancel",
    .operands = "RUN",
    .summary = "End a live run at its next step, or a parked one at once",
    .run = cancel_run,
};

static const cli_verb sweep_verb = {
    .name = "sweep",
    .summary = "Open the time and value gates that are ready",
    .details = "It prints nothing if none is, so it suits cron. `conifer serve --sweep` does this by itself.",
    .run = sweep,
};

static const cli_verb event_verb = {
    .name = "event",
    .operands = "NAME [PAYLOAD]",
    .summary = "Open the gates that wait for an event",
    .run = deliver_event,
};

const cli_verb flow_verb = {
    .name = "flow",
    .summary = "Check, run and steer workflows",
    .verbs = (const cli_verb *const[]){&flow_list_verb, &flow_lint_verb, &flow_add_verb, &flow_fork_verb,
                                       &flow_remove_verb, &flow_run_verb, &flow_show_verb, &flow_resume_verb,
                                       &pause_verb, &cancel_verb, &sweep_verb, &event_verb, NULL},
};
