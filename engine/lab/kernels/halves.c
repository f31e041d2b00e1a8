/* A tile of four rows meets up to three tokens at once, and their twelve sums stay in registers. */
#include "engine/lab/kernels/tile.h"
#include "engine/model/blocks.h"

#define TILE_TOKENS 3

/* So many tokens meet every row before the next do, and stay in the cache meanwhile. */
#define PASS_TOKENS (8 * TILE_TOKENS)

/* The rows of attention's caches are short and far apart, which the processor's own prefetching does not follow. */
#define PREFETCH_BYTES 2048

SPECIALIZED void multiply_tile(const product *job, tile rows, size_t first_row, size_t first_token, size_t tokens,
                               size_t ahead)
{
    __m256 sums[TILE_TOKENS][TILE_ROWS] = {0};
    for (size_t column = 0; column < job->columns; column += 8) {
        UNROLLED
        for (size_t row = 0; row < TILE_ROWS; row++) {
            const char *halves = rows.weights[row] + column * sizeof(half_bits);
            if (ahead && column * sizeof(half_bits) % CACHE_LINE == 0)
                __builtin_prefetch(halves + ahead);
            __m256 weights = _mm256_cvtph_ps(_mm_loadu_si128((const void *)halves));
            UNROLLED
            for (size_t i = 0; i < tokens; i++)
                sums[i][row] += weights * _mm256_loadu_ps(product_input(job, first_token + i) + column);
        }
    }
    UNROLLED
    for (size_t i = 0; i < tokens; i++)
        tile_store(rows, product_output(job, first_token + i) + first_row, tile_totals(sums[i]));
}

/* The first tokens to meet a tile fetch the one that lies `ahead` bytes on. */
static void multiply_rows(const product *job, size_t first_row, size_t token, size_t end, size_t ahead)
{
    tile rows = tile_at(job, first_row, 0);
    for (; token + TILE_TOKENS <= end; token += TILE_TOKENS, ahead = 0)
        multiply_tile(job, rows, first_row, token, TILE_TOKENS, ahead);
    if (end - token == 2)
        multiply_tile(job, rows, first_row, token, 2, ahead);
    else if (end - token == 1)
        multiply_tile(job, rows, first_row, token, 1, ahead);
}

void VARIANT(product_of_halves)(const product *self)
{
    size_t tiles_ahead = howmany(PREFETCH_BYTES, TILE_ROWS * self->columns * sizeof(half_bits));
    size_t ahead = tiles_ahead * TILE_ROWS * self->weight_stride;
    for (size_t token = 0; token < self->tokens; token += PASS_TOKENS) {
        for (size_t row = 0; row < self->rows; row += TILE_ROWS)
            multiply_rows(self, row, token, MIN(token + PASS_TOKENS, self->tokens), ahead);
    }
}
