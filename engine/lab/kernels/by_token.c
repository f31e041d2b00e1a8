/* Each weight is used once, so the rows are read straight through, in the order in which they lie in memory. */
#include "engine/lab/kernels/bytes.h"
#include "engine/lab/kernels/formats.h"

#include <sys/param.h>

/* A longer row is taken in several passes. */
#define PASS_GROUPS 512

/* The processor's own prefetching stops at the end of each page. */
#define PREFETCH_BYTES 2048
#define CACHE_LINE 64

typedef struct rounded_input {
    __m256i bytes[PASS_GROUPS];
    __m256i unbias[PASS_GROUPS]; /* cancels what the levels' bias adds to each lane */
    float scales[PASS_GROUPS];
    float sums[PASS_GROUPS];
} rounded_input;

SPECIALIZED void round_input(const float *values, size_t groups, format kind, rounded_input *out)
{
    for (size_t group = 0; group < groups; group++) {
        rounded_group rounded = round_group(values + group * GROUP_WEIGHTS);
        out->bytes[group] = rounded.bytes;
        out->scales[group] = rounded.scale;
        if (kind.bias)
            out->unbias[group] = _mm256_mullo_epi32(rounded.lane_sums, _mm256_set1_epi32(-kind.bias));
        if (kind.has_minimums)
            out->sums[group] = add_lanes(_mm256_cvtepi32_ps(rounded.lane_sums)) * rounded.scale;
    }
}

/* Two totals take turns, so that an addition need not wait for the last. */
typedef struct totals {
    __m256 next;
    __m256 other;
} totals;

SPECIALIZED totals add_block(totals sum, const char *block, const rounded_input *input, size_t first, format kind)
{
    UNROLLED
    for (size_t line = 0; line < kind.block_bytes; line += CACHE_LINE)
        __builtin_prefetch(block + PREFETCH_BYTES + line);
    unpacked weights;
    kind.unpack(block, &weights);
    UNROLLED
    for (size_t i = 0; i < kind.groups; i++) {
        __m256i start = kind.bias ? input->unbias[first + i] : _mm256_setzero_si256();
        __m256i products = add_products(start, weights.levels[i], input->bytes[first + i], kind.is_signed);
        __m256 added =
            _mm256_fmadd_ps(_mm256_cvtepi32_ps(products), weights.scales[i] * input->scales[first + i], sum.next);
        sum = (totals){.next = sum.other, .other = added};
    }
    if (kind.has_minimums)
        sum.next = _mm256_fnmadd_ps(weights.minimums, _mm256_loadu_ps(input->sums + first), sum.next);
    return sum;
}

SPECIALIZED float dot(const char *block, const rounded_input *input, size_t groups, format kind)
{
    totals sum = {0};
#pragma GCC unroll 2
    for (size_t group = 0; group < groups; group += kind.groups, block += kind.block_bytes)
        sum = add_block(sum, block, input, group, kind);
    return add_lanes(sum.next + sum.other);
}

SPECIALIZED void multiply(const product *job, format kind)
{
    rounded_input input;
    size_t row_groups = job->columns / GROUP_WEIGHTS;
    for (size_t token = 0; token < job->tokens; token++) {
        float *output = product_output(job, token);
        for (size_t first = 0; first < row_groups; first += PASS_GROUPS) {
            size_t groups = MIN(PASS_GROUPS, row_groups - first);
            round_input(product_input(job, token) + first * GROUP_WEIGHTS, groups, kind, &input);
            const char *blocks = job->weights + first / kind.groups * kind.block_bytes;
            for (size_t row = 0; row < job->rows; row++, blocks += job->weight_stride)
                output[row] = dot(blocks, &input, groups, kind) + (first > 0 ? output[row] : 0);
        }
    }
}

void VARIANT(product_by_token)(const product *self)
{
    WITH_FORMAT(multiply, self)
}
