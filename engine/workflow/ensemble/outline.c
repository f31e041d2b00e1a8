/* Projecting an Ensemble to the contract's JSON. */
#include "engine/workflow/ensemble/outline.h"

static oa_str agent_of(const ensemble_task *task)
{
    if (task->inline_agent)
        return task->inline_agent->name;
    return task->agent_name.ptr ? task->agent_name : OA_STR(AGENT_DEFAULT_NAME);
}

static ensemble_step_outline outline_step(const ensemble_step *step)
{
    ensemble_step_outline outline = {.id = step->id, .kind = step->kind, .description = step->description};
    if (step->kind == ENSEMBLE_STEP_KIND_TASK) {
        outline.agent = agent_of(&step->task);
    } else if (step->kind == ENSEMBLE_STEP_KIND_TOOL) {
        outline.tool = step->call.tool;
    } else if (step->kind == ENSEMBLE_STEP_KIND_GATE) {
        outline.gate = step->gate.kind;
        outline.tool = step->gate.probe.tool;
    }
    return outline;
}

/* `named_by` tells, for each step, the last switch (from 1) that had a case for it. Such a need is no second edge. */
static void add_edges_from(const ensemble *flow, size_t from, size_t *named_by, ensemble_edge_list *edges,
                           oa_arena *arena)
{
    const ensemble_step *steps = flow->steps.items;
    const ensemble_step *step = &steps[from];
    for (size_t i = 0; step->kind == ENSEMBLE_STEP_KIND_SWITCH && i < step->choice.arms.count; i++) {
        const ensemble_arm *arm = &step->choice.arms.items[i];
        ensemble_edge_kind kind = arm->loops ? ENSEMBLE_EDGE_KIND_LOOP : ENSEMBLE_EDGE_KIND_CASE;
        named_by[arm->target] = from + 1;
        OA_APPEND(arena, edges, {.from = step->id, .to = steps[arm->target].id, .kind = kind, .when = arm->when});
    }
    for (size_t i = 0; i < step->dependents.count; i++) {
        size_t to = step->dependents.items[i];
        if (named_by[to] != from + 1)
            OA_APPEND(arena, edges, {.from = step->id, .to = steps[to].id, .kind = ENSEMBLE_EDGE_KIND_NEEDS});
    }
}

static host_ensemble with_outline(host_ensemble header, const ensemble_outline *outline, oa_arena *arena)
{
    oa_json_map_extend(&header.extra, ensemble_outline_to_json(outline, arena), arena);
    return header;
}

host_ensemble ensemble_describe(const ensemble *flow, oa_arena *arena)
{
    ensemble_input_schema inputs = ensemble_inputs_describe(&flow->inputs, arena);
    ensemble_outline outline = {.source = flow->source, .input_schema = &inputs};
    outline.edges.items = OA_NEW(arena, ensemble_edge); /* present, even if it stays empty */
    size_t *named_by = OA_NEW_ARRAY(arena, size_t, flow->steps.count);
    for (size_t i = 0; i < flow->steps.count; i++) {
        OA_APPEND(arena, &outline.steps, outline_step(&flow->steps.items[i]));
        add_edges_from(flow, i, named_by, &outline.edges, arena);
    }
    const ensemble_header_table *table = &flow->header;
    host_ensemble header = {
        .name = table->name, .version = table->version, .description = table->description, .origin = table->origin};
    return with_outline(header, &outline, arena);
}

host_ensemble ensemble_describe_broken(oa_str name, oa_str source, const oa_error *error, oa_arena *arena)
{
    ensemble_outline outline = {.source = source, .error = oa_cstr(error->message)};
    return with_outline((host_ensemble){.name = name}, &outline, arena);
}
