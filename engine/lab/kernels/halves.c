/* Tiles of four rows by up to three tokens, whose twelve sums stay in registers. */
#include "engine/lab/kernels/product.h"
#include "engine/model/blocks.h"

#include <immintrin.h>
#include <sys/param.h>

#define TILE_ROWS 4
#define TILE_TOKENS 3

/* So many tokens meet every row before the next do, and stay in the cache meanwhile. */
#define PASS_TOKENS (8 * TILE_TOKENS)

SPECIALIZED __m128 add_lanes_of_four(const __m256 sums[TILE_ROWS])
{
    __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(sums[0], sums[1]), _mm256_hadd_ps(sums[2], sums[3]));
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

SPECIALIZED void store_rows(float *output, __m128 totals, size_t rows)
{
    if (rows >= TILE_ROWS)
        _mm_storeu_ps(output, totals);
    else
        _mm_maskstore_ps(output, _mm_cmpgt_epi32(_mm_set1_epi32((int)rows), _mm_setr_epi32(0, 1, 2, 3)), totals);
}

/* The last row is repeated to fill its tile. */
SPECIALIZED void multiply_tile(const product *job, size_t first_row, size_t first_token, size_t tokens)
{
    __m256 sums[TILE_TOKENS][TILE_ROWS] = {0};
    for (size_t column = 0; column < job->columns; column += 8) {
        UNROLLED
        for (size_t row = 0; row < TILE_ROWS; row++) {
            const half_bits *halves =
                (const void *)(job->weights + MIN(first_row + row, job->rows - 1) * job->weight_stride);
            __m256 weights = _mm256_cvtph_ps(_mm_loadu_si128((const void *)(halves + column)));
            UNROLLED
            for (size_t i = 0; i < tokens; i++)
                sums[i][row] += weights * _mm256_loadu_ps(product_input(job, first_token + i) + column);
        }
    }
    UNROLLED
    for (size_t i = 0; i < tokens; i++)
        store_rows(product_output(job, first_token + i) + first_row, add_lanes_of_four(sums[i]), job->rows - first_row);
}

static void multiply_rows(const product *job, size_t first_row, size_t token, size_t end)
{
    for (; token + TILE_TOKENS <= end; token += TILE_TOKENS)
        multiply_tile(job, first_row, token, TILE_TOKENS);
    if (end - token == 2)
        multiply_tile(job, first_row, token, 2);
    else if (end - token == 1)
        multiply_tile(job, first_row, token, 1);
}

void VARIANT(product_of_halves)(const product *self)
{
    for (size_t token = 0; token < self->tokens; token += PASS_TOKENS) {
        for (size_t row = 0; row < self->rows; row += TILE_ROWS)
            multiply_rows(self, row, token, MIN(token + PASS_TOKENS, self->tokens));
    }
}
