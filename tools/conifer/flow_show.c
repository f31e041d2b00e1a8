/* conifer flow show: where a run stands. */
#include "engine/base/clock.h"
#include "engine/base/timestamp.h"
#include "engine/grants/grants.h"
#include "ensemble_types.h"
#include "tools/conifer/flow.h"

#define ERROR_LIMIT 80

bool flow_fetch(cli *cli, const oa_client *client, oa_str id, flow_state *state)
{
    if (!host_client_get_run(client, &(host_get_run_args){.id = id}, cli->arena, &state->reply, &cli->error))
        return false;
    remote_read_extra(cli, state->reply.ok->extra, &runs_detail_descriptor, &state->detail);
    return true;
}

void flow_show_step(FILE *stream, oa_str id, bool ok, int64_t ms)
{
    oa_arena arena = {0};
    display_line(stream, ok ? DISPLAY_GREEN : DISPLAY_RED, "%s: %s in %s", id.ptr, ok ? "done" : "failed",
                 duration_format(ms, &arena).ptr);
    oa_arena_free(&arena);
}

/* "verdict=<ship|redo>", in brackets if it has a default. */
static oa_str spell_input(oa_str name, const ensemble_input_table *input, oa_arena *arena)
{
    oa_str_list choices = {0};
    for (size_t i = 0; i < input->enum_.count; i++) {
        oa_str text = oa_json_string(input->enum_.items[i]);
        OA_APPEND(arena, &choices, text.ptr ? text : oa_json_text(input->enum_.items[i], arena));
    }
    oa_str value = choices.count > 0 ? display_join(choices, "|", arena) : ensemble_input_type_name(input->type);
    return oa_str_format(arena, input->default_ ? " [%s=<%.*s>]" : " %s=<%.*s>", name.ptr, OA_STR_ARG(value));
}

static oa_str way_through(cli *cli, oa_str run, const runs_gate *gate)
{
    oa_buf way = {.arena = cli->arena};
    if (gate->kind == RUNS_GATE_KIND_INPUT) {
        ensemble_input_schema form;
        remote_read(cli, gate->input_schema, &ensemble_input_schema_descriptor, &form);
        oa_buf_printf(&way, "input: conifer flow resume %s", run.ptr);
        for (size_t i = 0; i < form.properties.extra.count; i++)
            oa_buf_add(&way, spell_input(form.properties.extra.items[i].key, &form.properties.extra.items[i].value,
                                         cli->arena));
    } else if (gate->kind == RUNS_GATE_KIND_EVENT) {
        oa_buf_puts(&way, "an event: conifer flow event ");
        grants_quote(&way, gate->event);
    } else if (gate->kind == RUNS_GATE_KIND_TIME) {
        oa_buf_printf(&way, "the first sweep after %.*s",
                      OA_STR_ARG(display_time(gate->due_ms.value / MS_PER_SECOND, cli->arena)));
    } else {
        oa_buf_printf(&way, "a sweep at which %.*s matches %.*s", OA_STR_ARG(gate->tool), OA_STR_ARG(gate->matches));
    }
    if (gate->entry.value)
        oa_buf_printf(&way, ", or: conifer flow resume %s --now", run.ptr);
    return oa_buf_str(&way);
}

static void show_exhibits(runs_exhibit_list exhibits, FILE *stream)
{
    for (size_t i = 0; i < exhibits.count; i++) {
        const runs_exhibit *exhibit = &exhibits.items[i];
        display_line(stream, DISPLAY_DIM, "%s gave%s:", exhibit->step.ptr, exhibit->truncated.value ? ", in part" : "");
        display_text(stream, exhibit->output);
    }
}

static void describe_gates(cli *cli, oa_str run, runs_gate_list gates, FILE *stream)
{
    for (size_t i = 0; i < gates.count; i++) {
        const runs_gate *gate = &gates.items[i];
        show_exhibits(gate->shows, stream);
        display_text(stream, gate->description);
        if (gate->output.ptr)
            display_line(stream, DISPLAY_PLAIN, "%s is open, and its run goes on as soon as it can", gate->step.ptr);
        else
            display_line(stream, DISPLAY_PLAIN, "%s waits for %s", gate->step.ptr, way_through(cli, run, gate).ptr);
    }
}

void flow_describe(cli *cli, const flow_state *state, FILE *stream)
{
    const host_run_detail *run = state->reply.ok;
    const runs_detail *detail = &state->detail;
    oa_str standing = detail->outcome ? runs_outcome_name(detail->outcome) : host_session_state_name(run->state);
    display_line(stream, DISPLAY_BOLD, "%s (%s): %.*s", run->id.ptr, run->name.ptr, OA_STR_ARG(standing));
    display_text(stream, detail->error);
    if (detail->outcome == RUNS_OUTCOME_FAILED)
        display_line(stream, DISPLAY_PLAIN, "To retry: conifer flow run %s --retry %s", run->name.ptr, run->id.ptr);
    if (detail->progress && detail->progress->step.ptr)
        display_line(stream, DISPLAY_PLAIN, "%s is under way", detail->progress->step.ptr);
    if (detail->progress && detail->progress->pending.count > 0)
        display_line(stream, DISPLAY_YELLOW, "It waits for approval of %s",
                     display_join(detail->progress->pending, " ", cli->arena).ptr);
    if (detail->needs_root.ptr)
        display_line(stream, DISPLAY_YELLOW, "It goes on only in a Host whose root is %s", detail->needs_root.ptr);
    describe_gates(cli, run->id, detail->gates, stream);
    display_text(stdout, run->result.ptr ? run->result : detail->last_result);
}

static int show_run(cli *cli, const oa_client *client, oa_str id)
{
    flow_state state;
    if (!flow_fetch(cli, client, id, &state))
        return cli_report(cli);
    if (remote_echo(cli, &state.reply.http))
        return CLI_OK;
    for (size_t i = 0; i < state.reply.ok->step_records.count; i++) {
        const host_run_detail_step_records_item *step = &state.reply.ok->step_records.items[i];
        flow_show_step(stdout, step->id, step->ok, step->ms);
    }
    flow_describe(cli, &state, stdout);
    return CLI_OK;
}

static int list_runs(cli *cli, const oa_client *client)
{
    host_list_workflow_runs_result result;
    if (!host_client_list_workflow_runs(client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("RUN"), OA_STR("WORKFLOW"), OA_STR("OUTCOME"), OA_STR("ENDED"), OA_STR("ERROR"));
    for (size_t i = 0; i < result.ok.count; i++) {
        runs_record record;
        remote_read(cli, host_run_record_to_json(&result.ok.items[i], cli->arena), &runs_record_descriptor, &record);
        display_row(&table, record.run_id, record.workflow, runs_outcome_name(record.outcome),
                    display_time(record.ended_ts, cli->arena), display_gist(record.error, ERROR_LIMIT, cli->arena));
    }
    display_print_table(&table, "No run has finished. `conifer sessions` lists those that are live or parked.");
    return CLI_OK;
}

static int show(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    return cli->operands.count > 0 ? show_run(cli, &client, cli->operands.items[0]) : list_runs(cli, &client);
}

const cli_verb flow_show_verb = {
    .name = "show",
    .operands = "[RUN]",
    .summary = "Say where a run stands, or list those that have finished",
    .run = show,
};
