/* The traced model, with what is registered and bound laid over it. */
#include "engine/lab/internal.h"
#include "engine/lab/ops.h"

static oa_str kernel_at(const lab_state *state, oa_str slot)
{
    for (size_t i = 0; i < state->bindings.count; i++)
        if (oa_str_equal(state->bindings.items[i].slot, slot))
            return state->bindings.items[i].kernel;
    return (oa_str){0};
}

static void mark_fused(lab_node_list nodes, const lab_span *span)
{
    for (size_t i = 0; i < nodes.count; i++) {
        if (oa_str_list_contains(span->members, nodes.items[i].id)) {
            nodes.items[i].binding = span->fused_component;
            nodes.items[i].fused_span = span->id;
        }
    }
}

bool lab_read_graph(lab_visit visit, lab_graph *graph, oa_error *error)
{
    const lab_trace *trace = lab_trace_model(visit, error);
    if (!trace)
        return false;
    lab_state state = registry_read(visit.lab->options.registry, visit.arena);
    *graph = (lab_graph){.edges = trace->graph.edges};
    for (size_t i = 0; i < trace->graph.nodes.count; i++) {
        lab_node node = trace->graph.nodes.items[i];
        node.binding = kernel_at(&state, node.id);
        OA_APPEND(visit.arena, &graph->nodes, node);
    }
    for (size_t i = 0; i < trace->graph.spans.count; i++) {
        lab_span span = trace->graph.spans.items[i];
        span.fused_component = kernel_at(&state, span.id);
        if (span.fused_component.ptr)
            mark_fused(graph->nodes, &span);
        OA_APPEND(visit.arena, &graph->spans, span);
    }
    return true;
}

static void add_component(lab_parts *parts, const lab_trace *trace, const lab_state *state, oa_str op, oa_arena *arena)
{
    lab_traced_slot_list slots = ops_slots(trace, op, arena);
    lab_component component = {.op = op, .slots = (int64_t)slots.count};
    for (size_t i = 0; i < parts->kernels.count; i++)
        if (parts->kernels.items[i].bindable && oa_str_equal(parts->kernels.items[i].op, op))
            OA_APPEND(arena, &component.kernels, parts->kernels.items[i].name);
    for (size_t i = 0; i < slots.count; i++) {
        lab_slot slot = slots.items[i].slot;
        slot.compatible = component.kernels;
        slot.binding = kernel_at(state, slot.id);
        component.bound += slot.binding.ptr != NULL;
        OA_APPEND(arena, &parts->slots, slot);
    }
    if (slots.count > 0)
        OA_APPEND(arena, &parts->components, component);
}

bool lab_read_parts(lab_visit visit, lab_parts *parts, oa_error *error)
{
    const lab_trace *trace = lab_trace_model(visit, error);
    if (!trace)
        return false;
    lab_state state = registry_read(visit.lab->options.registry, visit.arena);
    *parts = (lab_parts){0};
    parts->model = (lab_model){
        .path = oa_cstr(visit.lab->options.model_path),
        .architecture = trace->architecture,
        .built_in_kernels = trace->built_in_kernels,
    };
    for (size_t i = 0; i < state.kernels.count; i++)
        OA_APPEND(visit.arena, &parts->kernels, state.kernels.items[i].report);
    for (size_t i = 0; ops_at(i); i++)
        add_component(parts, trace, &state, oa_cstr(ops_at(i)->name), visit.arena);
    return true;
}

static oa_str_list types_of_input(lab_traced_slot_list slots, size_t input, oa_arena *arena)
{
    oa_str_list types = {0};
    for (size_t i = 0; i < slots.count; i++) {
        oa_str_list own = slots.items[i].slot.input_types;
        if (input < own.count && !oa_str_list_contains(types, own.items[input]))
            OA_APPEND(arena, &types, own.items[input]);
    }
    return types;
}

static lab_op describe_op(const op_signature *signature, const lab_trace *trace, oa_arena *arena)
{
    lab_op op = {.op = oa_cstr(signature->name), .target = OA_STR(LAB_TARGET), .formula = oa_cstr(signature->formula)};
    lab_traced_slot_list slots = ops_slots(trace, op.op, arena);
    op.slots = (int64_t)slots.count;
    for (size_t i = 0; i < OA_COUNT(signature->inputs) && signature->inputs[i]; i++)
        OA_APPEND(arena, &op.inputs,
                  (lab_op_input){.name = oa_cstr(signature->inputs[i]), .types = types_of_input(slots, i, arena)});
    if (signature->parameter)
        OA_APPEND(arena, &op.parameters, oa_cstr(signature->parameter));
    return op;
}

bool lab_read_ops(lab_visit visit, oa_json_list *ops, oa_error *error)
{
    const lab_trace *trace = lab_trace_model(visit, error);
    *ops = (oa_json_list){0};
    for (size_t i = 0; trace && ops_at(i); i++) {
        lab_op op = describe_op(ops_at(i), trace, visit.arena);
        if (op.slots > 0)
            OA_APPEND(visit.arena, ops, lab_op_to_json(&op, visit.arena));
    }
    return trace != NULL;
}

bool lab_read_stub(lab_visit visit, oa_str op, oa_str *source, oa_error *error)
{
    const lab_trace *trace = lab_trace_model(visit, error);
    if (!trace)
        return false;
    if (ops_slots(trace, op, visit.arena).count == 0)
        return oa_fail(error, OA_ERROR_NOT_FOUND, "the model has no bindable op `%.*s`; `conifer lab ops` lists them",
                       OA_STR_ARG(op));
    *source = oa_cstr(ops_find(op)->stub);
    return true;
}
