/* Four neighbouring rows of weights, whose sums are finished and stored together. */
#ifndef ENGINE_LAB_KERNELS_TILE_H
#define ENGINE_LAB_KERNELS_TILE_H

#include "engine/lab/kernels/product.h"

#include <immintrin.h>
#include <sys/param.h>

#define TILE_ROWS 4
#define CACHE_LINE 64

typedef struct tile {
    const char *weights[TILE_ROWS]; /* the last row is repeated to fill its tile */
    size_t rows;
} tile;

SPECIALIZED tile tile_at(const product *job, size_t first_row, size_t offset)
{
    tile self = {.rows = MIN(TILE_ROWS, job->rows - first_row)};
    UNROLLED
    for (size_t row = 0; row < TILE_ROWS; row++)
        self.weights[row] = job->weights + MIN(first_row + row, job->rows - 1) * job->weight_stride + offset;
    return self;
}

SPECIALIZED __m128 tile_totals(const __m256 sums[TILE_ROWS])
{
    __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(sums[0], sums[1]), _mm256_hadd_ps(sums[2], sums[3]));
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

SPECIALIZED __m128i tile_mask(tile self)
{
    return _mm_cmpgt_epi32(_mm_set1_epi32((int)self.rows), _mm_setr_epi32(0, 1, 2, 3));
}

SPECIALIZED __m128 tile_load(tile self, const float *output)
{
    return _mm_maskload_ps(output, tile_mask(self));
}

/* A masked store is slow on AMD's processors. */
SPECIALIZED void tile_store(tile self, float *output, __m128 totals)
{
    if (self.rows == TILE_ROWS)
        _mm_storeu_ps(output, totals);
    else
        _mm_maskstore_ps(output, tile_mask(self), totals);
}

/* Never faults, so it may reach past the end of the weights. */
SPECIALIZED void prefetch_bytes(const char *bytes, size_t count)
{
    for (size_t line = 0; line < count; line += CACHE_LINE)
        __builtin_prefetch(bytes + line);
}

#endif
