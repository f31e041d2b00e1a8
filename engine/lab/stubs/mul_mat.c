/* mul_mat: each value of the output is a row of the matrix, of any type, times a vector of floats. */
#include <conifer/kernel.h>

/* Return false for what you do not handle, such as another `call->inputs[0].type`. */
static bool accepts(const conifer_call *call)
{
    (void)call;
    return true;
}

/* A row of floats for each thread. */
static size_t scratch_size(const conifer_call *call)
{
    return (size_t)(call->threads * call->inputs[0].shape[0]) * sizeof(float);
}

static float dot(const float *a, const float *b, int64_t length)
{
    float sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Each thread takes some of the matrix's rows. In attention, neighbouring heads may share a matrix. */
static void run_head(const conifer_call *call, int64_t head, int64_t batch)
{
    const conifer_tensor *matrix = &call->inputs[0], *vectors = &call->inputs[1];
    int64_t length = matrix->shape[0];
    float *unpacked = (float *)call->scratch + call->thread * length;
    conifer_range rows = conifer_share(call, matrix->shape[1]);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const void *weights = conifer_row_at(matrix, row, head * matrix->shape[2] / vectors->shape[2],
                                             batch * matrix->shape[3] / vectors->shape[3]);
        if (matrix->to_float) {
            matrix->to_float(weights, unpacked, length);
            weights = unpacked;
        }
        for (int64_t token = 0; token < vectors->shape[1]; token++) {
            float *out = conifer_row_at(&call->output, token, head, batch);
            out[row] = dot(weights, conifer_row_at(vectors, token, head, batch), length);
        }
    }
}

static void run(const conifer_call *call)
{
    for (int64_t batch = 0; batch < call->output.shape[3]; batch++)
        for (int64_t head = 0; head < call->output.shape[2]; head++)
            run_head(call, head, batch);
}

CONIFER_KERNEL(mul_mat) = {.op = "mul_mat", .accepts = accepts, .scratch_size = scratch_size, .run = run};
