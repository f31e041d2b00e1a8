/* soft_max: turns each row of scaled, masked scores into weights that add up to 1. */
#include <conifer/kernel.h>
#include <math.h>

/* Each thread takes some of the rows. The output may be the memory of an input. */
static void run(const conifer_call *call)
{
    int64_t length = call->output.shape[0];
    conifer_range rows = conifer_share(call, conifer_row_count(&call->output));
    for (int64_t row = rows.begin; row < rows.end; row++) {
        float *out = conifer_row(call, &call->output, row);
        const float *scores = conifer_row(call, &call->inputs[0], row);
        const float *mask = call->input_count > 1 ? conifer_row(call, &call->inputs[1], row) : NULL;
        float highest = -INFINITY;
        for (int64_t i = 0; i < length; i++) {
            out[i] = scores[i] * call->scale + (mask ? mask[i] : 0);
            highest = fmaxf(highest, out[i]);
        }
        double sum = 0;
        for (int64_t i = 0; i < length; i++) {
            out[i] = expf(out[i] - highest);
            sum += out[i];
        }
        for (int64_t i = 0; i < length; i++)
            out[i] *= (float)(1 / sum);
    }
}

CONIFER_KERNEL(soft_max) = {.op = "soft_max", .run = run};
