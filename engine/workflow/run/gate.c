/* Reaching a gate: what will open it, worked out once and kept in the journal. */
#include "engine/workflow/run/segment.h"

#include "engine/base/timestamp.h"

/* Of all the outputs that one input gate shows. */
#define EXHIBIT_LIMIT ((size_t)16 << 10)

bool gate_probe(runs *owner, oa_str run_id, const runs_gate *gate, oa_arena *arena, oa_str *output, oa_error *error)
{
    tool_caller caller = step_tool_caller(owner, run_id, arena);
    caller.read_only = true;
    tool_result result = toolbox_call(owner->options.turn.toolbox, &caller, gate->tool, gate->args, arena);
    if (result.status == TOOL_DENIED)
        return oa_fail(error, OA_ERROR_DENIED, "%.*s", OA_STR_ARG(oa_utf8_truncate(result.text, 400)));
    /* A failure, such as a file that is not there yet, is just what a gate waits out. */
    bool matches =
        result.status == TOOL_DONE && ensemble_gate_matches(&(ensemble_gate){.matches = gate->matches}, result.text);
    *output = matches ? result.text : (oa_str){0};
    return true;
}

/* Whoever answers may come days later, or to a resumed run, and so has seen no stream. */
static void reach_input(segment *self, const ensemble_step *step, runs_gate *gate)
{
    ensemble_input_schema form = ensemble_inputs_describe(&step->gate.inputs, &self->arena);
    gate->input_schema = ensemble_input_schema_to_json(&form, &self->arena);
    size_t room = EXHIBIT_LIMIT;
    for (size_t i = 0; i < step->needs.count; i++) {
        const ensemble_step *need = &self->run.flow.steps.items[step->needs.items[i]];
        oa_str output = oa_json_string(self->run.outputs[step->needs.items[i]]);
        if (!run_step_has_value(need) || output.len == 0)
            continue;
        runs_exhibit exhibit = {.step = need->id, .output = oa_utf8_truncate(output, room)};
        if (exhibit.output.len < output.len)
            exhibit.truncated = oa_some_bool(true);
        room -= exhibit.output.len;
        OA_APPEND(&self->arena, &gate->shows, exhibit);
    }
}

static void reach_time(segment *self, size_t index, const ensemble_gate *declared, runs_gate *gate)
{
    int64_t now = clock_now(self->owner->options.clock);
    gate->due_ms = oa_some_int(ensemble_gate_due(declared, now));
    if (index == self->run.flow.entry_gate)
        gate->entry = oa_some_bool(true);
    else if (gate->due_ms.value <= now)
        gate->output = timestamp_format(now, &self->arena);
}

static bool reach_value(segment *self, const ensemble_gate *declared, runs_gate *gate, oa_error *error)
{
    gate->tool = declared->probe.tool;
    gate->matches = declared->matches;
    oa_arena probe = {0};
    bool ok = template_render_args(declared->probe.args, &self->run.scope, &self->arena, &gate->args, error) &&
              gate_probe(self->owner, self->run.row.id, gate, &probe, &gate->output, error);
    gate->output = oa_str_copy(&self->arena, gate->output);
    oa_arena_free(&probe);
    return ok;
}

const runs_gate *gate_reach(segment *self, size_t index, oa_error *error)
{
    const ensemble_step *step = &self->run.flow.steps.items[index];
    const ensemble_gate *declared = &step->gate;
    runs_gate *gate = OA_NEW(&self->arena, runs_gate);
    *gate = (runs_gate){.step = step->id,
                        .kind = runs_gate_kind_named(ensemble_gate_kind_name(declared->kind)),
                        .description = step->description};
    bool ok = true;
    if (declared->kind == ENSEMBLE_GATE_KIND_INPUT)
        reach_input(self, step, gate);
    else if (declared->kind == ENSEMBLE_GATE_KIND_TIME)
        reach_time(self, index, declared, gate);
    else if (declared->kind == ENSEMBLE_GATE_KIND_EVENT)
        ok = template_render(declared->event, &self->run.scope, &self->arena, &gate->event, error);
    else
        ok = reach_value(self, declared, gate, error);
    return ok ? gate : NULL;
}
