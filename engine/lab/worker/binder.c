#include "engine/lab/worker/binder.h"

#include "engine/lab/kernels/builtin.h"

#include <stdlib.h>

static int64_t work_of(const bound_kernel *kernel, const conifer_call *call)
{
    int64_t values = call->output.shape[0] * conifer_row_count(&call->output);
    return kernel->op == NODE_MUL_MAT ? values * call->inputs[0].shape[0] : values;
}

static void run_kernel(graph_node *node, int thread, int threads, void *context)
{
    bound_kernel *kernel = context;
    team_member member = {&kernel->binder->team, threads};
    conifer_call call = {
        .thread = thread,
        .threads = threads,
        .scratch = member.team->scratch,
        .barrier = team_barrier,
        .team = &member,
    };
    node_describe(node, kernel->op, &call);
    if (kernel->suspect)
        guard_enter(kernel->suspect, work_of(kernel, &call));
    kernel->functions.run(&call);
    if (kernel->suspect)
        guard_leave();
}

static bool takes(binder *self, const bound_kernel *kernel, const graph_node *node)
{
    const conifer_kernel *functions = &kernel->functions;
    conifer_call call = {.threads = self->threads};
    node_describe(node, kernel->op, &call);
    if (kernel->suspect)
        guard_enter(kernel->suspect, 0);
    bool accepts = !functions->accepts || functions->accepts(&call);
    size_t scratch_size = accepts && functions->scratch_size ? functions->scratch_size(&call) : 0;
    if (kernel->suspect)
        guard_leave();
    return accepts && team_reserve(&self->team, scratch_size);
}

static int compare_sites(const void *left, const void *right)
{
    const site_binding *a = left, *b = right;
    return (a->site > b->site) - (a->site < b->site);
}

void binder_sort(site_binding_list bindings)
{
    if (bindings.count > 0)
        qsort(bindings.items, bindings.count, sizeof *bindings.items, compare_sites);
}

static bound_kernel *kernel_bound_to(const binder *self, int64_t site)
{
    if (self->bindings.count == 0)
        return NULL;
    const site_binding *found = bsearch(&(site_binding){.site = site}, self->bindings.items, self->bindings.count,
                                        sizeof *found, compare_sites);
    return found ? found->kernel : NULL;
}

static bound_kernel *choose_kernel(binder *self, const graph_node *node, int64_t site)
{
    node_op op = node_op_of(node);
    if (op == NODE_UNBINDABLE || ggml_is_empty(node) || !(node->flags & GGML_TENSOR_FLAG_COMPUTE))
        return NULL;
    bound_kernel *bound = kernel_bound_to(self, site);
    if (bound && node_op_is_span(bound->op))
        return node_span_of(self->previous, node) == bound->op && takes(self, bound, node) ? bound : NULL;
    if (bound && bound->op == op && takes(self, bound, node))
        return bound;
    for (size_t i = 0; i < self->builtins.count; i++)
        if (self->builtins.items[i]->op == op && takes(self, self->builtins.items[i], node))
            return self->builtins.items[i];
    return NULL;
}

/* BLAS aborts on a node that it took and no longer knows, so such a node is skipped there and computed afterwards. */
static bool must_defer(const binder *self, const graph_node *node)
{
    return self->observer.on_call ||
           (self->accelerator && node->ne[1] > 1 && ggml_backend_dev_supports_op(self->accelerator, node));
}

/* True asks llama.cpp to compute up to this node, and then call again. */
static bool plan(binder *self, graph_node *node)
{
    node_restore(node);
    binder_job job = {.node = node};
    if (self->bindings.count > 0 || self->observer.context)
        job.place = place_of_next(&self->places, node);
    job.kernel = choose_kernel(self, node, job.place.site);
    self->previous = node;
    if (self->observer.on_node)
        self->observer.on_node(self->observer.context, &job);
    if (!job.kernel)
        return false;

    job.kernel->calls++;
    if (node_op_is_span(job.kernel->op))
        node_skip(node->src[0]);
    if (!must_defer(self, node)) {
        node_redirect(node, &job.kernel->redirection);
        return false;
    }
    self->deferred = job;
    node_skip(node);
    return true;
}

static bool on_evaluation(graph_node *node, bool is_asking, void *context)
{
    binder *self = context;
    if (is_asking)
        return plan(self, node);
    if (self->observer.on_call)
        self->observer.on_call(self->observer.context, &self->deferred);
    else
        binder_run(self, &self->deferred);
    return true;
}

void binder_compute(binder *self, graph_node *node)
{
    ggml_graph_clear(self->graph);
    ggml_graph_add_node(self->graph, node);
    if (ggml_backend_graph_compute(self->processor, self->graph) != GGML_STATUS_SUCCESS)
        abort(); /* out of memory */
}

void binder_run(binder *self, const binder_job *job)
{
    graph_node redirected = *job->node;
    node_redirect(&redirected, &job->kernel->redirection);
    binder_compute(self, &redirected);
}

bound_kernel *binder_adopt(binder *self, oa_str name, const conifer_kernel *kernel, oa_arena *arena)
{
    bound_kernel *adopted = OA_NEW(arena, bound_kernel);
    *adopted = (bound_kernel){
        .name = oa_str_copy(arena, name),
        .functions = *kernel,
        .op = kernel->op ? node_op_named(kernel->op) : NODE_UNBINDABLE,
        .binder = self,
        .redirection = node_redirection_to(run_kernel, adopted),
    };
    return adopted;
}

static void open_processor(binder *self)
{
    ggml_backend_dev_t device = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU);
    ggml_backend_set_n_threads_t set_threads = (ggml_backend_set_n_threads_t)ggml_backend_reg_get_proc_address(
        ggml_backend_dev_backend_reg(device), "ggml_backend_set_n_threads");
    self->processor = ggml_backend_dev_init(device, NULL);
    set_threads(self->processor, self->threads);
    self->memory = ggml_init((struct ggml_init_params){ggml_graph_overhead_custom(1, false), NULL, true});
    self->graph = ggml_new_graph_custom(self->memory, 1, false);
}

void binder_attach(binder *self, const struct llama_model *model, bool builtins, struct llama_context_params *params)
{
    self->threads = params->n_threads > params->n_threads_batch ? params->n_threads : params->n_threads_batch;
    self->places.layers = llama_model_n_layer(model);
    self->accelerator = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_ACCEL);
    open_processor(self);
    builtin_kernel_list table = builtins ? builtin_kernels(&self->arena) : (builtin_kernel_list){0};
    for (size_t i = 0; i < table.count; i++)
        OA_APPEND(&self->arena, &self->builtins,
                  binder_adopt(self, oa_cstr(table.items[i].name), table.items[i].kernel, &self->arena));
    params->cb_eval = on_evaluation;
    params->cb_eval_user_data = self;
}

void binder_release(binder *self)
{
    ggml_backend_free(self->processor);
    ggml_free(self->memory);
    team_release(&self->team);
    oa_arena_free(&self->arena);
}
