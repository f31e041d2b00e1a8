#include "engine/lab/worker/parity.h"

#include "engine/lab/worker/compare.h"
#include "engine/lab/worker/probe.h"

#include <inttypes.h>
#include <math.h>

/* One kernel's calls on one type. */
typedef struct tally {
    const bound_kernel *kernel;
    enum ggml_type type;
    int64_t calls;
    comparison worst;
    place worst_place;
} tally;

typedef struct checker {
    binder *binder;
    bool builtins;
    OA_LIST_OF(tally);
    oa_arena *arena;
    oa_arena scratch;
} checker;

/* A kernel may round the activations to the matrix's precision, in a way of its own. */
static double tolerance_of(enum ggml_type type)
{
    switch (type) {
    case GGML_TYPE_F32:
        return 1e-4;
    case GGML_TYPE_F16:
        return 5e-3;
    case GGML_TYPE_BF16:
        return 2e-2;
    default:
        return 5e-2;
    }
}

static tally *tally_of(checker *self, const binder_job *job)
{
    enum ggml_type type = job->node->src[0]->type;
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i].kernel == job->kernel && self->items[i].type == type)
            return &self->items[i];
    OA_APPEND(self->arena, self, (tally){.kernel = job->kernel, .type = type, .worst_place = job->place});
    return &self->items[self->count - 1];
}

static void check_call(void *context, const binder_job *job)
{
    checker *self = context;
    if (!job->kernel->suspect && !self->builtins) {
        binder_run(self->binder, job);
        return;
    }
    comparison outcome = compare_with_library(self->binder, job, &self->scratch);
    oa_arena_reset(&self->scratch);
    tally *sum = tally_of(self, job);
    sum->calls++;
    sum->worst.spoiled_input |= outcome.spoiled_input;
    if (outcome.error > sum->worst.error) {
        sum->worst.error = outcome.error;
        sum->worst_place = job->place;
    }
}

static lab_finding finding_about(const bound_kernel *kernel)
{
    return (lab_finding){
        .kernel = kernel->name,
        .component = oa_cstr(node_op_name(kernel->op)),
        .built_in = oa_some_bool(!kernel->suspect),
    };
}

static oa_str explain(const tally *sum, const lab_finding *finding, oa_arena *arena)
{
    if (sum->worst.spoiled_input)
        return OA_STR("it wrote to an input");
    if (!finding->error.set)
        return oa_str_format(arena, "its output at %s is not all written, or not all numbers", finding->worst_node.ptr);
    return oa_str_format(arena, "the worst of %" PRId64 " calls is off by %.1e, at %s; %s allows %.0e", sum->calls,
                         sum->worst.error, finding->worst_node.ptr, finding->type.ptr, finding->tolerance.value);
}

static lab_finding finding_of(const checker *self, const tally *sum)
{
    lab_finding finding = finding_about(sum->kernel);
    finding.type = oa_cstr(ggml_type_name(sum->type));
    finding.calls = sum->calls;
    finding.error = (oa_opt_number){isfinite(sum->worst.error), sum->worst.error};
    finding.tolerance = oa_some_number(tolerance_of(sum->type));
    oa_str last_op = node_op_is_span(sum->kernel->op) ? oa_cstr(node_op_name(NODE_MUL)) : finding.component;
    finding.worst_node = place_id(&self->binder->places, sum->worst_place, last_op, self->arena);
    finding.passed = !sum->worst.spoiled_input && sum->worst.error <= finding.tolerance.value;
    finding.message = explain(sum, &finding, self->arena);
    return finding;
}

static lab_finding_list findings_of(const checker *self, bound_kernel_list kernels)
{
    lab_finding_list findings = {0};
    for (size_t i = 0; i < self->count; i++)
        OA_APPEND(self->arena, &findings, finding_of(self, &self->items[i]));
    for (size_t i = 0; i < kernels.count; i++) {
        lab_finding idle = finding_about(kernels.items[i]);
        idle.message = OA_STR("it never ran: it declined every call, or wanted more scratch memory than there is");
        if (kernels.items[i]->calls == 0)
            OA_APPEND(self->arena, &findings, idle);
    }
    if (findings.count == 0)
        OA_APPEND(self->arena, &findings, (lab_finding){.message = OA_STR("no kernel ran, so nothing was compared")});
    return findings;
}

bool parity_check(resident *model, bound_kernel_list kernels, bool builtins, oa_arena *arena, lab_parity *parity,
                  oa_error *error)
{
    checker self = {.binder = &model->binder, .builtins = builtins, .arena = arena};
    for (size_t i = 0; i < kernels.count; i++)
        kernels.items[i]->calls = 0;
    model->binder.observer = (binder_observer){.on_call = check_call, .context = &self};
    bool ran = probe_run(model, arena, error);
    model->binder.observer = (binder_observer){0};
    oa_arena_free(&self.scratch);

    *parity = (lab_parity){.passed = true, .findings = findings_of(&self, kernels)};
    for (size_t i = 0; i < parity->findings.count; i++)
        parity->passed &= parity->findings.items[i].passed;
    return ran;
}
