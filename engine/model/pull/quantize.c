#include "engine/model/pull/quantize.h"

#include "engine/model/blocks.h"
#include "engine/model/pull/fit.h"

#include <math.h>
#include <string.h>

#define HALF_SIGN 0x8000
#define HALF_GROUP (GROUP_WEIGHTS / 2)
#define LARGEST_K_MULTIPLE 63

/* Rounds `*value` in place, too. A mantissa that rounds up carries into the exponent, as it should. */
static half_bits round_to_half(float *value)
{
    float magnitude = fabsf(*value);
    int exponent = -13;
    if (magnitude >= 0x1p-14F)
        frexpf(magnitude, &exponent);
    long mantissa = lrintf(ldexpf(magnitude, 11 - exponent));
    *value = copysignf(ldexpf((float)mantissa, exponent - 11), *value);
    return (half_bits)((signbit(*value) ? HALF_SIGN : 0) | (((exponent + 13) << 10) + mantissa));
}

static void encode_f32(const float *weight, void *out)
{
    *(float *)out = *weight;
}

/* With so many levels, a search for a better scale gains next to nothing. */
static void encode_q8_0(const float *weights, void *out)
{
    q8_0_block *block = out;
    float largest = 0;
    for (int i = 0; i < GROUP_WEIGHTS; i++)
        largest = fabsf(weights[i]) > largest ? fabsf(weights[i]) : largest;
    grid points = {.scale = largest / INT8_MAX, .lowest = -INT8_MAX, .highest = INT8_MAX};
    block->scale = round_to_half(&points.scale);
    uint8_t levels[GROUP_WEIGHTS];
    fit_levels(points, weights, GROUP_WEIGHTS, levels);
    for (int i = 0; i < GROUP_WEIGHTS; i++)
        block->levels[i] = (int8_t)(levels[i] - INT8_MAX);
}

static void join_nibbles(const uint8_t *low, const uint8_t *high, size_t count, uint8_t *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (uint8_t)((low[i] & 0x0F) | high[i] << 4);
}

static half_bits fit_group(const float *weights, int bias, uint8_t levels[GROUP_WEIGHTS])
{
    grid points = fit_around_zero(weights, GROUP_WEIGHTS, bias);
    half_bits scale = round_to_half(&points.scale);
    fit_levels(points, weights, GROUP_WEIGHTS, levels);
    return scale;
}

static void encode_q4_0(const float *weights, void *out)
{
    q4_0_block *block = out;
    uint8_t levels[GROUP_WEIGHTS];
    block->scale = fit_group(weights, 8, levels);
    join_nibbles(levels, levels + HALF_GROUP, HALF_GROUP, block->nibbles);
}

static void encode_q5_0(const float *weights, void *out)
{
    q5_0_block *block = out;
    uint8_t levels[GROUP_WEIGHTS];
    block->scale = fit_group(weights, 16, levels);
    join_nibbles(levels, levels + HALF_GROUP, HALF_GROUP, block->nibbles);
    for (int i = 0; i < GROUP_WEIGHTS; i++)
        block->fifth_bits[i / 8] |= (uint8_t)(levels[i] >> 4 << i % 8);
}

/* Rounds `*value` to a multiple of `unit`, and returns which. */
static int round_to_multiple(float *value, float unit, int lowest, int highest)
{
    int multiple = unit == 0 ? 0 : (int)lrintf(fmaxf((float)lowest, fminf((float)highest, *value / unit)));
    *value = (float)multiple * unit;
    return multiple;
}

static void put_multiples(k_block_head *head, int group, int scale, int minimum)
{
    if (group < 4) {
        head->scales[group] |= (uint8_t)scale;
        head->minimums[group] |= (uint8_t)minimum;
    } else {
        head->scales[group - 4] |= (uint8_t)(scale >> 4 << 6);
        head->minimums[group - 4] |= (uint8_t)(minimum >> 4 << 6);
        head->rest[group - 4] = (uint8_t)((scale & 0x0F) | minimum << 4);
    }
}

typedef struct k_levels {
    uint8_t groups[K_BLOCK_GROUPS][GROUP_WEIGHTS];
} k_levels;

static k_levels fit_k_block(const float *weights, int highest, k_block_head *head, uint8_t nibbles[4][32])
{
    grid grids[K_BLOCK_GROUPS];
    float scale_unit = 0, minimum_unit = 0;
    for (int group = 0; group < K_BLOCK_GROUPS; group++) {
        grids[group] = fit_from_minimum(weights + group * GROUP_WEIGHTS, GROUP_WEIGHTS, highest);
        scale_unit = fmaxf(scale_unit, grids[group].scale / LARGEST_K_MULTIPLE);
        minimum_unit = fmaxf(minimum_unit, grids[group].minimum / LARGEST_K_MULTIPLE);
    }
    head->scale_unit = round_to_half(&scale_unit);
    head->minimum_unit = round_to_half(&minimum_unit);
    k_levels levels;
    for (int group = 0; group < K_BLOCK_GROUPS; group++) {
        put_multiples(head, group, round_to_multiple(&grids[group].scale, scale_unit, 0, LARGEST_K_MULTIPLE),
                      round_to_multiple(&grids[group].minimum, minimum_unit, 0, LARGEST_K_MULTIPLE));
        fit_levels(grids[group], weights + group * GROUP_WEIGHTS, GROUP_WEIGHTS, levels.groups[group]);
    }
    for (int group = 0; group < K_BLOCK_GROUPS; group += 2)
        join_nibbles(levels.groups[group], levels.groups[group + 1], GROUP_WEIGHTS, nibbles[group / 2]);
    return levels;
}

static void encode_q4_k(const float *weights, void *out)
{
    q4_k_block *block = out;
    fit_k_block(weights, 15, &block->head, block->nibbles);
}

static void encode_q5_k(const float *weights, void *out)
{
    q5_k_block *block = out;
    k_levels levels = fit_k_block(weights, 31, &block->head, block->nibbles);
    for (int group = 0; group < K_BLOCK_GROUPS; group++) {
        for (int i = 0; i < GROUP_WEIGHTS; i++)
            block->fifth_bits[i] |= (uint8_t)(levels.groups[group][i] >> 4 << group);
    }
}

static k_levels fit_q6_k_block(const float *weights, q6_k_block *block)
{
    grid grids[K_BLOCK_WEIGHTS / HALF_GROUP];
    float largest = 0;
    for (int i = 0; i < K_BLOCK_WEIGHTS / HALF_GROUP; i++) {
        grids[i] = fit_around_zero(weights + i * HALF_GROUP, HALF_GROUP, 32);
        largest = fabsf(grids[i].scale) > fabsf(largest) ? grids[i].scale : largest;
    }
    float unit = largest / INT8_MIN;
    block->scale_unit = round_to_half(&unit);
    k_levels levels;
    for (int i = 0; i < K_BLOCK_WEIGHTS / HALF_GROUP; i++) {
        block->scales[i] = (int8_t)round_to_multiple(&grids[i].scale, unit, INT8_MIN, INT8_MAX);
        fit_levels(grids[i], weights + i * HALF_GROUP, HALF_GROUP, levels.groups[i / 2] + i % 2 * HALF_GROUP);
    }
    return levels;
}

static void encode_q6_k(const float *weights, void *out)
{
    q6_k_block *block = out;
    k_levels levels = fit_q6_k_block(weights, block);
    for (int group = 0; group < K_BLOCK_GROUPS; group++) {
        int half = group / 4, place = group % 4;
        if (place < 2)
            join_nibbles(levels.groups[group], levels.groups[group + 2], GROUP_WEIGHTS, block->nibbles[half][place]);
        for (int i = 0; i < GROUP_WEIGHTS; i++)
            block->top_bits[half][i] |= (uint8_t)(levels.groups[group][i] >> 4 << place * 2);
    }
}

static const struct encoder {
    size_t weights;
    size_t bytes;
    void (*encode)(const float *weights, void *zeroed_block);
} encoders[] = {
    [WEIGHTS_F32] = {.weights = 1, .bytes = sizeof(float), .encode = encode_f32},
    [WEIGHTS_Q4_0] = {.weights = GROUP_WEIGHTS, .bytes = sizeof(q4_0_block), .encode = encode_q4_0},
    [WEIGHTS_Q5_0] = {.weights = GROUP_WEIGHTS, .bytes = sizeof(q5_0_block), .encode = encode_q5_0},
    [WEIGHTS_Q8_0] = {.weights = GROUP_WEIGHTS, .bytes = sizeof(q8_0_block), .encode = encode_q8_0},
    [WEIGHTS_Q4_K] = {.weights = K_BLOCK_WEIGHTS, .bytes = sizeof(q4_k_block), .encode = encode_q4_k},
    [WEIGHTS_Q5_K] = {.weights = K_BLOCK_WEIGHTS, .bytes = sizeof(q5_k_block), .encode = encode_q5_k},
    [WEIGHTS_Q6_K] = {.weights = K_BLOCK_WEIGHTS, .bytes = sizeof(q6_k_block), .encode = encode_q6_k},
};

size_t quantize_block_weights(weight_type type)
{
    return encoders[type].weights;
}

size_t quantize_row_bytes(weight_type type, size_t columns)
{
    return columns / encoders[type].weights * encoders[type].bytes;
}

void quantize_row(weight_type type, const float *weights, size_t columns, void *out)
{
    const struct encoder *encoder = &encoders[type];
    memset(out, 0, quantize_row_bytes(type, columns));
    for (size_t block = 0; block < columns / encoder->weights; block++)
        encoder->encode(weights + block * encoder->weights, (char *)out + block * encoder->bytes);
}
