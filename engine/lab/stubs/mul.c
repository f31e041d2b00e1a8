/* mul: a * b, where b's rows repeat. */
#include <conifer/kernel.h>

/* Each thread takes some of the rows. The output may be the memory of an input. */
static void run(const conifer_call *call)
{
    int64_t length = call->output.shape[0];
    conifer_range rows = conifer_share(call, conifer_row_count(&call->output));
    for (int64_t row = rows.begin; row < rows.end; row++) {
        float *out = conifer_row(call, &call->output, row);
        const float *a = conifer_row(call, &call->inputs[0], row);
        const float *b = conifer_row(call, &call->inputs[1], row);
        for (int64_t i = 0; i < length; i++)
            out[i] = a[i] * b[i];
    }
}

CONIFER_KERNEL(mul) = {.op = "mul", .run = run};
