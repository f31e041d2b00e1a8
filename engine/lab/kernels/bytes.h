/* Arithmetic on bytes. Inputs are rounded to them, so that the products are of integers. */
#ifndef ENGINE_LAB_KERNELS_BYTES_H
#define ENGINE_LAB_KERNELS_BYTES_H

#include "engine/lab/kernels/product.h"
#include "engine/model/blocks.h"

#include <float.h>
#include <immintrin.h>
#include <stdbool.h>

/* Adds to each lane of `sums` the four products of its bytes. No input is -128. */
SPECIALIZED __m256i add_products(__m256i sums, __m256i levels, __m256i inputs, bool levels_are_signed)
{
    if (levels_are_signed) {
        inputs = _mm256_sign_epi8(inputs, levels);
        levels = _mm256_abs_epi8(levels);
    }
#ifdef __AVX512VNNI__
    return _mm256_dpbusd_epi32(sums, levels, inputs);
#else
    return _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(levels, inputs), _mm256_set1_epi16(1)));
#endif
}

SPECIALIZED float add_lanes(__m256 lanes)
{
    __m128 four = _mm256_castps256_ps128(lanes) + _mm256_extractf128_ps(lanes, 1);
    __m128 two = four + _mm_movehl_ps(four, four);
    return two[0] + two[1];
}

SPECIALIZED float largest_magnitude(const float *values, size_t count)
{
    __m256 lanes = _mm256_setzero_ps();
    UNROLLED
    for (size_t i = 0; i < count; i += 8)
        lanes = _mm256_max_ps(lanes, _mm256_andnot_ps(_mm256_set1_ps(-0.0F), _mm256_loadu_ps(values + i)));
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_max_ss(two, _mm_movehdup_ps(two))[0];
}

/* The inputs that meet one block share a scale. llama.cpp rounds them so too, and parity then holds despite outliers.
 */
SPECIALIZED float input_scale(const float *values, size_t groups)
{
    return largest_magnitude(values, groups * GROUP_WEIGHTS) * (1.0F / INT8_MAX);
}

typedef struct rounded_group {
    __m256i bytes;
    __m256i lane_sums; /* of every four bytes */
} rounded_group;

SPECIALIZED rounded_group round_group(const float values[GROUP_WEIGHTS], float scale)
{
    float inverse = scale >= FLT_MIN ? 1 / scale : 0;
    __m256i whole[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        whole[i] = _mm256_cvtps_epi32(_mm256_loadu_ps(values + i * 8) * inverse);
    /* Packing works within each half of a register, which leaves the lanes interleaved. */
    __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(whole[0], whole[1]), _mm256_packs_epi32(whole[2], whole[3]));
    __m256i bytes = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    return (rounded_group){
        .bytes = bytes,
        .lane_sums = add_products(_mm256_setzero_si256(), _mm256_set1_epi8(1), bytes, false),
    };
}

#endif
