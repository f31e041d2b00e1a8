/* Attention's two products, whose matrices are the F16 cache, in loops that the compiler can vectorise. */
#include <conifer/kernel.h>
#include <string.h>

#define LANES 16

static bool accepts(const conifer_call *call)
{
    return call->inputs[0].type == CONIFER_F16 && call->inputs[0].shape[0] % LANES == 0 && call->output.shape[3] == 1;
}

/* Moves a half's sign, exponent and fraction to their places in a float. It is wrong only for infinities. */
static inline float widen(uint16_t half)
{
    uint32_t bits = (uint32_t)(half & 0x8000) << 16 | (uint32_t)(half & 0x7fff) << 13;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112F;
}

/* One sum would have to be added up in order. Sixteen can be added at once. */
static float dot(const uint16_t *halves, const float *floats, int64_t length)
{
    float sums[LANES] = {0};
    for (int64_t i = 0; i < length; i += LANES) {
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += widen(halves[i + lane]) * floats[i + lane];
    }
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

static void run(const conifer_call *call)
{
    const conifer_tensor *cache = &call->inputs[0], *vectors = &call->inputs[1];
    conifer_range rows = conifer_share(call, cache->shape[1]);
    for (int64_t head = 0; head < vectors->shape[2]; head++) {
        int64_t shared_head = head * cache->shape[2] / vectors->shape[2];
        for (int64_t token = 0; token < vectors->shape[1]; token++) {
            const float *vector = conifer_row_at(vectors, token, head, 0);
            float *out = conifer_row_at(&call->output, token, head, 0);
            for (int64_t row = rows.begin; row < rows.end; row++)
                out[row] = dot(conifer_row_at(cache, row, shared_head, 0), vector, cache->shape[0]);
        }
    }
}

CONIFER_KERNEL(attention) = {.op = "mul_mat", .accepts = accepts, .run = run};
