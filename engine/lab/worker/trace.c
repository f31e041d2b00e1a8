#include "engine/lab/worker/trace.h"

#include "engine/lab/worker/probe.h"

typedef struct traced_tensor {
    graph_node *tensor;
    place place;
    size_t uses;
} traced_tensor;

typedef struct traced_tensor_list {
    OA_LIST_OF(traced_tensor);
} traced_tensor_list;

typedef struct tracer {
    const place_finder *places;
    oa_arena *arena;
    traced_tensor_list computed;
    traced_tensor_list listed; /* in step with the graph's nodes, which include what is only read */
    lab_node_phase phase;
    lab_trace *trace;
} tracer;

static void keep_node(void *context, const binder_job *job)
{
    tracer *self = context;
    OA_APPEND(self->arena, &self->computed, (traced_tensor){.tensor = job->node, .place = job->place});
}

static bool is_weight(const graph_node *tensor)
{
    return tensor && tensor->op == GGML_OP_NONE && tensor->buffer &&
           ggml_backend_buffer_get_usage(tensor->buffer) == GGML_BACKEND_BUFFER_USAGE_WEIGHTS;
}

/* "ffn_up-3" is an ffn_up. So is a node that llama.cpp did not name, if it reads "blk.3.ffn_up.weight". */
static oa_str role_of(const graph_node *tensor, oa_arena *arena)
{
    bool is_unnamed = oa_str_starts_with(oa_cstr(tensor->name), "node_");
    const graph_node *named = is_unnamed && is_weight(tensor->src[0]) ? tensor->src[0] : tensor;
    const char *name = named->name;
    if (oa_str_starts_with(oa_cstr(name), "blk."))
        name += strlen("blk.") + strspn(name + strlen("blk."), "0123456789.");
    return oa_str_copy(arena, (oa_str){name, is_unnamed && named == tensor ? 0 : strcspn(name, "-. ")});
}

static void advance_phase(tracer *self, const traced_tensor *node, const traced_tensor *previous)
{
    if (node->place.layer == PLACE_INPUT)
        self->phase = LAB_NODE_PHASE_EMBEDDING;
    else if (node->place.layer == self->places->layers)
        self->phase = LAB_NODE_PHASE_OUTPUT;
    else if (!previous || previous->place.layer != node->place.layer)
        self->phase = LAB_NODE_PHASE_ATTENTION;
    else if (oa_str_starts_with(oa_cstr(previous->tensor->name), "ffn_"))
        self->phase = LAB_NODE_PHASE_FEED_FORWARD;
}

static lab_node *list_tensor(tracer *self, traced_tensor traced)
{
    const graph_node *tensor = traced.tensor;
    OA_APPEND(self->arena, &self->listed, traced);
    lab_node *node = OA_PUSH(self->arena, &self->trace->graph.nodes);
    node->role = role_of(tensor, self->arena);
    node->phase = self->phase;
    node->type = oa_cstr(ggml_type_name(tensor->type));
    if (traced.place.layer != PLACE_INPUT && traced.place.layer != self->places->layers)
        node->layer = oa_some_int(traced.place.layer);
    for (int i = 0; i < ggml_n_dims(tensor); i++)
        OA_APPEND(self->arena, &node->shape, tensor->ne[i]);
    return node;
}

/* What is only read is listed before its first reader. */
static size_t index_of_source(tracer *self, graph_node *source, place reader)
{
    for (size_t i = self->listed.count; i-- > 0;)
        if (self->listed.items[i].tensor == source)
            return i;
    lab_node *node = list_tensor(self, (traced_tensor){.tensor = source, .place = reader});
    node->op_kind = oa_cstr(is_weight(source) ? "weight" : "input");
    node->id = is_weight(source) ? oa_str_copy(self->arena, oa_cstr(source->name))
                                 : oa_str_format(self->arena, "input.%zu", self->listed.count - 1);
    return self->listed.count - 1;
}

static void list_node(tracer *self, const traced_tensor *traced)
{
    graph_node *tensor = traced->tensor;
    lab_graph *graph = &self->trace->graph;
    oa_str op = node_kind(tensor, self->arena);
    oa_str id = place_id(self->places, traced->place, op, self->arena);
    for (int i = 0; i < GGML_MAX_SRC; i++) {
        if (!tensor->src[i] || tensor->src[i] == tensor)
            continue;
        size_t source = index_of_source(self, tensor->src[i], traced->place);
        self->listed.items[source].uses++;
        OA_APPEND(self->arena, &graph->edges,
                  (lab_edge){
                      .from = graph->nodes.items[source].id, .to = id, .slot = oa_str_format(self->arena, "src%d", i)});
    }
    lab_node *node = list_tensor(self, *traced);
    node->id = id;
    node->op_kind = op;
    node->oracle = node->swappable = node_op_of(tensor) != NODE_UNBINDABLE;
}

/* A slot for the listed nodes `first` and `last`, which may be one. */
static const lab_slot *add_slot(tracer *self, node_op op, size_t first, size_t last)
{
    const lab_node *nodes = self->trace->graph.nodes.items;
    const traced_tensor *listed = self->listed.items;
    lab_traced_slot *traced = OA_PUSH(self->arena, &self->trace->slots);
    lab_slot *slot = &traced->slot;
    *slot = (lab_slot){.op = oa_cstr(node_op_name(op)), .role = nodes[last].role, .layer = nodes[last].layer};
    slot->id = place_id(self->places, listed[first].place, slot->op, self->arena);
    slot->oracle = slot->swappable = true;
    const size_t members[] = {first, last};
    for (size_t i = 0; i < (first == last ? 1 : OA_COUNT(members)); i++) {
        OA_APPEND(self->arena, &slot->members, nodes[members[i]].id);
        OA_APPEND(self->arena, &traced->sites, listed[members[i]].place.site);
    }
    conifer_call call;
    node_describe(listed[last].tensor, op, &call);
    for (int i = 0; i < call.input_count; i++)
        OA_APPEND(self->arena, &slot->input_types, oa_cstr(ggml_type_name((enum ggml_type)call.inputs[i].type)));
    return slot;
}

/* A span never writes its first node's output, so nothing else may read that. */
static void add_span(tracer *self, size_t first, size_t last)
{
    node_op op = node_span_of(self->listed.items[first].tensor, self->listed.items[last].tensor);
    if (op == NODE_UNBINDABLE || self->listed.items[first].uses != 1)
        return;
    const lab_slot *slot = add_slot(self, op, first, last);
    OA_APPEND(self->arena, &self->trace->graph.spans,
              (lab_span){.id = slot->id, .op = slot->op, .members = slot->members});
}

static void add_slots(tracer *self)
{
    size_t previous = 0;
    for (size_t i = 0; i < self->listed.count; i++) {
        const graph_node *tensor = self->listed.items[i].tensor;
        if (self->trace->graph.nodes.items[i].swappable) {
            add_slot(self, node_op_of(tensor), i, i);
            add_span(self, previous, i);
        }
        if (tensor->op != GGML_OP_NONE)
            previous = i;
    }
}

static void describe_model(const resident *model, oa_arena *arena, lab_trace *trace)
{
    char architecture[GGML_MAX_NAME] = "";
    llama_model_meta_val_str(model->model, "general.architecture", architecture, sizeof architecture);
    trace->architecture = oa_str_copy(arena, oa_cstr(architecture));
    for (size_t i = 0; i < model->binder.builtins.count; i++)
        OA_APPEND(arena, &trace->built_in_kernels, model->binder.builtins.items[i]->name);
}

bool trace_model(resident *model, oa_arena *arena, lab_trace *trace, oa_error *error)
{
    *trace = (lab_trace){0};
    tracer self = {.places = &model->binder.places, .arena = arena, .trace = trace};
    probe_forget(model);
    model->binder.observer = (binder_observer){.on_node = keep_node, .context = &self};
    bool ran = resident_extend(model, probe_tokens(model, 1, arena).items, 1, error);
    model->binder.observer = (binder_observer){0};
    if (!ran)
        return false;

    /* The nodes last until the next pass. */
    for (size_t i = 0; i < self.computed.count; i++) {
        const traced_tensor *node = &self.computed.items[i];
        node_restore(node->tensor);
        advance_phase(&self, node, i > 0 ? node - 1 : NULL);
        list_node(&self, node);
    }
    add_slots(&self);
    describe_model(model, arena, trace);
    return true;
}
