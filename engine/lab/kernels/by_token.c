/* Each weight is used once, so the rows are read straight through. A tile of four shares each load of the input. */
#include "engine/lab/kernels/bytes.h"
#include "engine/lab/kernels/formats.h"
#include "engine/lab/kernels/tile.h"

#include <sys/param.h>

/* A longer row is taken in several passes. */
#define PASS_GROUPS 512

/* Beyond the tile at hand. The processor's own prefetching stops at the end of each page. */
#define PREFETCH_BYTES 1024

typedef struct rounded_input {
    __m256i bytes[PASS_GROUPS];
    __m256i unbias[PASS_GROUPS]; /* cancels what the levels' bias adds to each lane */
    float scales[PASS_GROUPS];
    float sums[PASS_GROUPS];
} rounded_input;

SPECIALIZED void round_input(const float *values, size_t groups, format kind, rounded_input *out)
{
    float scale = 0;
    for (size_t group = 0; group < groups; group++, values += GROUP_WEIGHTS) {
        if (group % kind.groups == 0)
            scale = input_scale(values, kind.groups);
        rounded_group rounded = round_group(values, scale);
        out->bytes[group] = rounded.bytes;
        out->scales[group] = scale;
        if (kind.bias)
            out->unbias[group] = _mm256_mullo_epi32(rounded.lane_sums, _mm256_set1_epi32(-kind.bias));
        if (kind.has_minimums)
            out->sums[group] = add_lanes(_mm256_cvtepi32_ps(rounded.lane_sums)) * scale;
    }
}

SPECIALIZED __m256 add_block(__m256 sum, const char *block, const rounded_input *input, size_t first, format kind)
{
    unpacked weights;
    kind.unpack(block, &weights);
    UNROLLED
    for (size_t i = 0; i < kind.groups; i++) {
        __m256i start = kind.bias ? input->unbias[first + i] : _mm256_setzero_si256();
        __m256i products = add_products(start, weights.levels[i], input->bytes[first + i], kind.is_signed);
        sum += _mm256_cvtepi32_ps(products) * (weights.scales[i] * input->scales[first + i]);
    }
    if (kind.has_minimums)
        sum -= weights.minimums * _mm256_loadu_ps(input->sums + first);
    return sum;
}

SPECIALIZED __m128 multiply_tile(tile rows, const char *ahead, const rounded_input *input, size_t groups, format kind)
{
    __m256 sums[TILE_ROWS] = {0};
    for (size_t group = 0, offset = 0; group < groups; group += kind.groups, offset += kind.block_bytes) {
        prefetch_bytes(ahead + offset * TILE_ROWS, kind.block_bytes * TILE_ROWS);
        UNROLLED
        for (size_t row = 0; row < TILE_ROWS; row++)
            sums[row] = add_block(sums[row], rows.weights[row] + offset, input, group, kind);
    }
    return tile_totals(sums);
}

SPECIALIZED void multiply_pass(const product *job, size_t token, size_t first_group, format kind)
{
    size_t groups = MIN(PASS_GROUPS, job->columns / GROUP_WEIGHTS - first_group);
    size_t offset = first_group / kind.groups * kind.block_bytes,
           lead = TILE_ROWS * job->weight_stride + PREFETCH_BYTES;
    prefetch_bytes(job->weights, lead);
    rounded_input input;
    round_input(product_input(job, token) + first_group * GROUP_WEIGHTS, groups, kind, &input);
    for (size_t row = 0; row < job->rows; row += TILE_ROWS) {
        tile rows = tile_at(job, row, offset);
        __m128 totals = multiply_tile(rows, rows.weights[0] + lead, &input, groups, kind);
        float *output = product_output(job, token) + row;
        if (first_group > 0)
            totals += tile_load(rows, output);
        tile_store(rows, output, totals);
    }
}

SPECIALIZED void multiply(const product *job, format kind)
{
    for (size_t token = 0; token < job->tokens; token++) {
        for (size_t group = 0; group < job->columns / GROUP_WEIGHTS; group += PASS_GROUPS)
            multiply_pass(job, token, group, kind);
    }
}

void VARIANT(product_by_token)(const product *self)
{
    WITH_FORMAT(multiply, self)
}
