/* rms_norm: divides each row by the root of its mean square. */
#include <conifer/kernel.h>
#include <math.h>

/* Each thread takes some of the rows. The output may be the memory of an input. */
static void run(const conifer_call *call)
{
    int64_t length = call->output.shape[0];
    conifer_range rows = conifer_share(call, conifer_row_count(&call->output));
    for (int64_t row = rows.begin; row < rows.end; row++) {
        float *out = conifer_row(call, &call->output, row);
        const float *x = conifer_row(call, &call->inputs[0], row);
        double squares = 0;
        for (int64_t i = 0; i < length; i++)
            squares += x[i] * x[i];
        float scale = 1 / sqrtf((float)(squares / (double)length) + call->epsilon);
        for (int64_t i = 0; i < length; i++)
            out[i] = x[i] * scale;
    }
}

CONIFER_KERNEL(rms_norm) = {.op = "rms_norm", .run = run};
