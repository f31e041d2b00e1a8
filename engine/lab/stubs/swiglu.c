/* swiglu: the gated activation, silu(gate) * up. */
#include <conifer/kernel.h>
#include <math.h>

/* Each thread takes some of the rows. The output may be the memory of an input. */
static void run(const conifer_call *call)
{
    int64_t length = call->output.shape[0];
    conifer_range rows = conifer_share(call, conifer_row_count(&call->output));
    for (int64_t row = rows.begin; row < rows.end; row++) {
        float *out = conifer_row(call, &call->output, row);
        const float *gate = conifer_row(call, &call->inputs[0], row);
        const float *up = conifer_row(call, &call->inputs[1], row);
        for (int64_t i = 0; i < length; i++)
            out[i] = gate[i] / (1 + expf(-gate[i])) * up[i];
    }
}

CONIFER_KERNEL(swiglu) = {.op = "swiglu", .run = run};
