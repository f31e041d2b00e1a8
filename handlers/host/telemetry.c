/* The totals since the Host started. */
#include "engine/model/model.h"
#include "handlers/handlers.h"
#include "host_server.h"

static host_usage_counters usage_of(const model_counters *counters)
{
    return (host_usage_counters){
        .requests = counters->requests,
        .prompt_tokens = counters->usage.prompt_tokens,
        .completion_tokens = counters->usage.completion_tokens,
        .reused_prefix_tokens = oa_some_int(counters->usage.reused_prefix_tokens),
        .queue_wait_ms = oa_some_number(counters->usage.queue_wait_ms),
        .ttft_ms = oa_some_number(counters->usage.ttft_ms),
        .decode_ms = oa_some_number(counters->usage.decode_ms),
    };
}

/* The same file may serve as both models. */
static void add_model(model_telemetry *sums, const model_counters *counters, oa_arena *arena)
{
    size_t row = 0;
    while (row < sums->models.count && !oa_str_equal(sums->models.items[row].id, counters->id))
        row++;
    if (row == sums->models.count)
        OA_APPEND(arena, &sums->models, {.id = counters->id});
    model_counters_add(&sums->models.items[row], counters);
    model_counters_add(&sums->total, counters);
}

/* NULL without a model: the contract forbids a block of zeros that nothing measured. */
static host_host_telemetry_serve *model_usage_of(const engine *host, oa_arena *arena)
{
    if (!model_is_configured(host->model) && !model_is_configured(host->embedder))
        return NULL;
    model_telemetry measured = model_read_telemetry(host->model, arena);
    model_telemetry embedded = model_read_telemetry(host->embedder, arena);
    for (size_t i = 0; i < embedded.models.count; i++)
        add_model(&measured, &embedded.models.items[i], arena);

    host_host_telemetry_serve *serve = OA_NEW(arena, host_host_telemetry_serve);
    serve->total = usage_of(&measured.total);
    for (size_t i = 0; i < measured.models.count; i++) {
        const model_counters *counters = &measured.models.items[i];
        OA_APPEND(arena, &serve->models.extra, {.key = counters->id, .value = usage_of(counters)});
    }
    return serve;
}

int host_host_telemetry_op(host_host_telemetry_op_call *call)
{
    engine *host = host_of(call);
    host_host_telemetry telemetry = {
        .model = model_id(host->model, call->arena),
        .served.completions = host->served->totals[SERVED_COMPLETION],
        .served.tasks = host->served->totals[SERVED_TASK],
        .served.workflow_runs = host->served->totals[SERVED_WORKFLOW_RUN],
        /* The contract keeps this block at zero, and has the measured tokens under `serve`. */
        .tokens.coverage = HOST_HOST_TELEMETRY_TOKENS_COVERAGE_CHAT_COMPLETIONS,
        .serve = model_usage_of(host, call->arena),
    };
    return host_host_telemetry_op_ok(call, &telemetry);
}
