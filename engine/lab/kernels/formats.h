/* Unpacks each format's block into one common form, so that the loops need to know no format. */
#ifndef ENGINE_LAB_KERNELS_FORMATS_H
#define ENGINE_LAB_KERNELS_FORMATS_H

#include "engine/lab/kernels/product.h"
#include "engine/model/blocks.h"

#include <immintrin.h>
#include <stdbool.h>

typedef struct unpacked {
    __m256i levels[K_BLOCK_GROUPS]; /* a byte for each weight of a group */
    __m256 scales[K_BLOCK_GROUPS];  /* a lane for every four of those */
    __m256 minimums;                /* a lane for each group */
} unpacked;

typedef struct format {
    void (*unpack)(const void *block, unpacked *out);
    size_t block_bytes;
    size_t groups;
    int bias;
    bool has_minimums;
    bool has_half_groups; /* each half of a group has its own scale */
    bool is_signed;       /* the levels are */
} format;

SPECIALIZED __m256i load_bytes(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

SPECIALIZED __m256 spread_half(half_bits value)
{
    return _mm256_cvtph_ps(_mm_set1_epi16((short)value));
}

/* Of each byte, the `count` bits from bit `from` on, moved to bit `to`. */
SPECIALIZED __m256i move_bits(__m256i bytes, int from, int count, int to)
{
    __m256i moved = from >= to ? _mm256_srli_epi16(bytes, from - to) : _mm256_slli_epi16(bytes, to - from);
    return moved & _mm256_set1_epi8((char)(((1 << count) - 1) << to));
}

SPECIALIZED __m256i split_nibbles(const uint8_t nibbles[16])
{
    __m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)nibbles));
    return _mm256_srlv_epi64(twice, _mm256_setr_epi64x(0, 0, 4, 4)) & _mm256_set1_epi8(0x0F);
}

/* VNNI multiplies by whole unsigned bytes. AVX2 would overflow on those, so there the levels keep their sign. */
#ifdef __AVX512VNNI__
#define Q8_0_BIAS 128
#else
#define Q8_0_BIAS 0
#endif

SPECIALIZED void unpack_q8_0(const void *bytes, unpacked *out)
{
    const q8_0_block *block = bytes;
    out->levels[0] = load_bytes(block->levels) ^ _mm256_set1_epi8((char)Q8_0_BIAS);
    out->scales[0] = spread_half(block->scale);
}

SPECIALIZED void unpack_q4_0(const void *bytes, unpacked *out)
{
    const q4_0_block *block = bytes;
    out->levels[0] = split_nibbles(block->nibbles);
    out->scales[0] = spread_half(block->scale);
}

SPECIALIZED void unpack_q5_0(const void *bytes, unpacked *out)
{
    const q5_0_block *block = bytes;
    const long long each_byte = 0x0101010101010101;
    __m256i owners = _mm256_shuffle_epi8(_mm256_broadcastd_epi32(_mm_loadu_si32(block->fifth_bits)),
                                         _mm256_setr_epi64x(0, each_byte, 2 * each_byte, 3 * each_byte));
    __m256i own_bit = _mm256_set1_epi64x((long long)0x8040201008040201);
    __m256i fifth_bits = _mm256_cmpeq_epi8(owners & own_bit, own_bit) & _mm256_set1_epi8(0x10);
    out->levels[0] = split_nibbles(block->nibbles) | fifth_bits;
    out->scales[0] = spread_half(block->scale);
}

SPECIALIZED void unpack_k_head(const k_block_head *head, unpacked *out)
{
    /* The four words become: scales 0 to 3, scales 4 to 7, minimums 0 to 3, minimums 4 to 7. */
    __m128i words = _mm_loadu_si128((const void *)head);
    __m128i low = _mm_srlv_epi32(_mm_shuffle_epi32(words, _MM_SHUFFLE(3, 2, 3, 1)), _mm_setr_epi32(0, 0, 0, 4));
    __m128i top = _mm_srli_epi32(_mm_shuffle_epi32(words, _MM_SHUFFLE(2, 2, 1, 1)), 2);
    __m128i multiples = (low & _mm_set1_epi64x(0x0F0F0F0F3F3F3F3F)) | (top & _mm_set1_epi64x(0x3030303000000000));

    __m256 scales = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(multiples)) * spread_half(head->scale_unit);
    UNROLLED
    for (int group = 0; group < K_BLOCK_GROUPS; group++)
        out->scales[group] = _mm256_permutevar8x32_ps(scales, _mm256_set1_epi32(group));
    out->minimums =
        _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_srli_si128(multiples, 8))) * spread_half(head->minimum_unit);
}

SPECIALIZED void unpack_q4_k(const void *bytes, unpacked *out)
{
    const q4_k_block *block = bytes;
    unpack_k_head(&block->head, out);
    UNROLLED
    for (int group = 0; group < K_BLOCK_GROUPS; group++)
        out->levels[group] = move_bits(load_bytes(block->nibbles[group / 2]), group % 2 * 4, 4, 0);
}

SPECIALIZED void unpack_q5_k(const void *bytes, unpacked *out)
{
    const q5_k_block *block = bytes;
    unpack_k_head(&block->head, out);
    UNROLLED
    for (int group = 0; group < K_BLOCK_GROUPS; group++)
        out->levels[group] = move_bits(load_bytes(block->nibbles[group / 2]), group % 2 * 4, 4, 0) |
                             move_bits(load_bytes(block->fifth_bits), group, 1, 4);
}

SPECIALIZED void unpack_q6_k(const void *bytes, unpacked *out)
{
    const q6_k_block *block = bytes;
    UNROLLED
    for (int group = 0; group < K_BLOCK_GROUPS; group++) {
        int half = group / 4, place = group % 4;
        out->levels[group] = move_bits(load_bytes(block->nibbles[half][place % 2]), place / 2 * 4, 4, 0) |
                             move_bits(load_bytes(block->top_bits[half]), place * 2, 2, 4);
        __m256i multiples = _mm256_cvtepi8_epi32(_mm_loadu_si64(block->scales + half * 8));
        __m256i pair = _mm256_set_m128i(_mm_set1_epi32(place * 2 + 1), _mm_set1_epi32(place * 2));
        out->scales[group] =
            _mm256_permutevar8x32_ps(_mm256_cvtepi32_ps(multiples) * spread_half(block->scale_unit), pair);
    }
}

#define FORMAT(name, ...) ((format){.unpack = unpack_##name, .block_bytes = sizeof(name##_block), __VA_ARGS__})

/* Calls `loop(job, format)` with the format of the job's weights as a constant. */
#define WITH_FORMAT(loop, job)                                                                  \
    switch ((job)->type) {                                                                      \
    case CONIFER_Q8_0:                                                                          \
        loop(job, FORMAT(q8_0, .groups = 1, .bias = Q8_0_BIAS, .is_signed = !Q8_0_BIAS));       \
        break;                                                                                  \
    case CONIFER_Q4_0:                                                                          \
        loop(job, FORMAT(q4_0, .groups = 1, .bias = 8));                                        \
        break;                                                                                  \
    case CONIFER_Q5_0:                                                                          \
        loop(job, FORMAT(q5_0, .groups = 1, .bias = 16));                                       \
        break;                                                                                  \
    case CONIFER_Q4_K:                                                                          \
        loop(job, FORMAT(q4_k, .groups = K_BLOCK_GROUPS, .has_minimums = true));                \
        break;                                                                                  \
    case CONIFER_Q5_K:                                                                          \
        loop(job, FORMAT(q5_k, .groups = K_BLOCK_GROUPS, .has_minimums = true));                \
        break;                                                                                  \
    case CONIFER_Q6_K:                                                                          \
        loop(job, FORMAT(q6_k, .groups = K_BLOCK_GROUPS, .bias = 32, .has_half_groups = true)); \
        break;                                                                                  \
    default:                                                                                    \
        __builtin_trap();                                                                       \
    }

#endif
