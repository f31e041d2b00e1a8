#include "engine/lab/worker/compare.h"

#include <math.h>
#include <sys/param.h>

static void *library_output(binder *owner, const binder_job *job, oa_arena *scratch)
{
    graph_node last = *job->node, first = *job->node->src[0];
    node_restore(&last);
    last.data = oa_arena_alloc(scratch, ggml_nbytes(&last));
    if (node_op_is_span(job->kernel->op)) {
        node_restore(&first);
        first.data = last.data;
        last.src[0] = &first;
        binder_compute(owner, &first);
    }
    binder_compute(owner, &last);
    return last.data;
}

static size_t extent_of(const conifer_tensor *tensor)
{
    size_t last = 0;
    for (size_t i = 0; i < OA_COUNT(tensor->shape); i++)
        last += (size_t)(tensor->shape[i] - 1) * tensor->stride[i];
    return last + sizeof(float);
}

/* So that a value which the kernel leaves out cannot be right by luck. */
static void poison_output(const conifer_call *call)
{
    for (int i = 0; i < call->input_count; i++)
        if (call->inputs[i].data == call->output.data)
            return;
    for (int64_t row = 0; row < conifer_row_count(&call->output); row++)
        memset(conifer_row(call, &call->output, row), 0xff, (size_t)call->output.shape[0] * sizeof(float));
}

/* The larger of two: the error's length, which many small faults raise, and its peak, which one large fault does. */
static double settle_output(const conifer_call *call, void *right_data)
{
    conifer_tensor right = call->output;
    right.data = right_data;
    double error_squares = 0, squares = 0, error_peak = 0, peak = 0;
    for (int64_t row = 0; row < conifer_row_count(&right); row++) {
        const float *wanted = conifer_row(call, &right, row);
        float *got = conifer_row(call, &call->output, row);
        for (int64_t i = 0; i < right.shape[0]; i++) {
            double size = isfinite(wanted[i]) ? fabsf(wanted[i]) : 0;
            double error = got[i] == wanted[i] ? 0 : fabs((double)got[i] - wanted[i]);
            error_squares += error * error;
            squares += size * size;
            error_peak = MAX(error_peak, error);
            peak = MAX(peak, size);
            got[i] = wanted[i];
        }
    }
    if (isnan(error_squares))
        return INFINITY;
    return error_peak == 0 ? 0 : MAX(sqrt(error_squares / squares), error_peak / peak);
}

/* Activations, that is. A weight's memory is read-only. */
static bool could_be_spoiled(const conifer_call *call, node_op op, int input)
{
    const conifer_tensor *tensor = &call->inputs[input];
    return tensor->type == CONIFER_F32 && tensor->data != call->output.data && !(op == NODE_MUL_MAT && input == 0);
}

static comparison compare_call(binder *owner, const binder_job *job, conifer_call call, oa_arena *scratch)
{
    void *right = library_output(owner, job, scratch);
    const void *before[CONIFER_MAX_INPUTS] = {0};
    for (int i = 0; i < call.input_count; i++)
        if (could_be_spoiled(&call, job->kernel->op, i))
            before[i] = oa_arena_copy(scratch, call.inputs[i].data, extent_of(&call.inputs[i]));
    poison_output(&call);
    binder_run(owner, job);

    comparison outcome = {.error = settle_output(&call, right)};
    for (int i = 0; i < call.input_count; i++)
        outcome.spoiled_input |= before[i] && memcmp(before[i], call.inputs[i].data, extent_of(&call.inputs[i])) != 0;
    return outcome;
}

static void round_to_bytes(float *block, int64_t length)
{
    float peak = 0;
    for (int64_t i = 0; i < length; i++)
        peak = MAX(peak, fabsf(block[i]));
    float step = peak / INT8_MAX;
    for (int64_t i = 0; i < length && step > 0; i++)
        block[i] = roundf(block[i] / step) * step;
}

/*
 * For a quantised matrix, llama.cpp rounds the activations to 8 bits, which beside an outlier costs several percent.
 * Both sides get them rounded already, or an exact kernel would be charged with that.
 */
comparison compare_with_library(binder *owner, const binder_job *job, oa_arena *scratch)
{
    conifer_call call;
    node_describe(job->node, job->kernel->op, &call);
    enum ggml_type type = job->node->src[0]->type;
    if (job->kernel->op != NODE_MUL_MAT || !ggml_is_quantized(type))
        return compare_call(owner, job, call, scratch);

    const conifer_tensor *activations = &call.inputs[1];
    const void *exact = oa_arena_copy(scratch, activations->data, extent_of(activations));
    int64_t block = ggml_blck_size(type);
    for (int64_t row = 0; row < conifer_row_count(activations); row++)
        for (int64_t i = 0; i < activations->shape[0]; i += block)
            round_to_bytes((float *)conifer_row(&call, activations, row) + i, block);
    comparison outcome = compare_call(owner, job, call, scratch);
    memcpy(activations->data, exact, extent_of(activations));
    return outcome;
}
