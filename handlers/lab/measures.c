/* Whether the bound kernels are right, and how fast they are. */
#include "handlers/lab/visit.h"

int host_run_parity(host_run_parity_call *call)
{
    lab_parity parity;
    if (!lab_run_parity(visit_of(call), &parity, &call->error))
        return reply_error(call);
    return reply_json(call, 200, lab_parity, &parity);
}

int host_bench_kernel(host_bench_kernel_call *call)
{
    lab_bench bench;
    if (!lab_run_bench(visit_of(call), call->body, &bench, &call->error))
        return reply_error(call);
    return reply_json(call, 200, lab_bench, &bench);
}
