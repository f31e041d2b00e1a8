/*
 * The weights are turned on their side, a panel of rows at a time, so that each lane of a register belongs to one row.
 * Four bytes of a token then meet every row at once, and nothing has to be added across lanes.
 */
#include "engine/lab/kernels/bytes.h"
#include "engine/lab/kernels/formats.h"

#include <sys/param.h>

#ifdef __AVX512VNNI__
#define LANES 16
#else
#define LANES 8
#endif

/* A tile's sums fill the registers, a panel the first cache, and a pass's inputs part of the second. */
#define TILE_VECTORS 2
#define TILE_TOKENS 4
#define PANEL_ROWS (TILE_VECTORS * LANES)
#define PASS_GROUPS 24
#define PASS_TOKENS 128

#define GROUP_QUADS (GROUP_WEIGHTS / 4)

typedef int32_t int_lanes __attribute__((vector_size(LANES * sizeof(int32_t))));
typedef float float_lanes __attribute__((vector_size(LANES * sizeof(float))));

typedef union panel_quads {
    int_lanes vectors[TILE_VECTORS];
    __m256 eights[PANEL_ROWS / 8];
} panel_quads;

typedef union panel_floats {
    float_lanes vectors[TILE_VECTORS];
    float rows[PANEL_ROWS];
} panel_floats;

typedef struct panel_group {
    panel_quads quads[GROUP_QUADS]; /* four levels of each row */
    panel_floats scales[2];         /* the second is for formats with half groups */
    panel_floats minimums;
} panel_group;

typedef struct input_group {
    int32_t quads[GROUP_QUADS];
    int32_t unbias[2]; /* cancels what the levels' bias adds to the group, or to each half */
    float scale;
    float sum;
} input_group;

/* Some tokens and some columns, of every row. */
typedef struct pass {
    size_t first_token;
    size_t tokens;
    size_t first_group;
    size_t groups;
    input_group inputs[PASS_TOKENS / TILE_TOKENS][PASS_GROUPS][TILE_TOKENS];
    panel_group panel[PASS_GROUPS];
} pass;

SPECIALIZED void round_input(const float *values, float scale, format kind, input_group *out)
{
    rounded_group rounded = round_group(values, scale);
    __m256i pairs = _mm256_hadd_epi32(rounded.lane_sums, rounded.lane_sums);
    __m256i halves = _mm256_hadd_epi32(pairs, pairs);
    int32_t low = _mm256_extract_epi32(halves, 0), high = _mm256_extract_epi32(halves, 4);
    _mm256_storeu_si256((void *)out->quads, rounded.bytes);
    out->unbias[0] = -kind.bias * (kind.has_half_groups ? low : low + high);
    out->unbias[1] = -kind.bias * high;
    out->scale = scale;
    out->sum = scale * (float)(low + high);
}

/* The last token is repeated to fill its tile. */
SPECIALIZED void round_inputs(const product *job, pass *part, format kind)
{
    for (size_t token = 0; token < roundup(part->tokens, TILE_TOKENS); token++) {
        const float *values = product_input(job, part->first_token + MIN(token, part->tokens - 1));
        values += part->first_group * GROUP_WEIGHTS;
        float scale = 0;
        for (size_t group = 0; group < part->groups; group++, values += GROUP_WEIGHTS) {
            if (group % kind.groups == 0)
                scale = input_scale(values, kind.groups);
            round_input(values, scale, kind, &part->inputs[token / TILE_TOKENS][group][token % TILE_TOKENS]);
        }
    }
}

/* Three rounds of interleaving transpose eight rows of eight quads. */
SPECIALIZED void turn_levels(const unpacked rows[8], size_t group, panel_quads *quads, size_t eight)
{
    __m256 twos[8], fours[8];
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        twos[i] = _mm256_unpacklo_ps((__m256)rows[i].levels[group], (__m256)rows[i + 1].levels[group]);
        twos[i + 1] = _mm256_unpackhi_ps((__m256)rows[i].levels[group], (__m256)rows[i + 1].levels[group]);
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        int from = i / 4 * 4 + i / 2 % 2;
        fours[i] = _mm256_shuffle_ps(twos[from], twos[from + 2], _MM_SHUFFLE(1, 0, 1, 0));
        fours[i + 1] = _mm256_shuffle_ps(twos[from], twos[from + 2], _MM_SHUFFLE(3, 2, 3, 2));
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        quads[i].eights[eight] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x20);
        quads[i + 4].eights[eight] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x31);
    }
}

SPECIALIZED void place_factors(const unpacked *block, format kind, panel_group *groups, size_t row)
{
    UNROLLED
    for (size_t i = 0; i < kind.groups; i++) {
        groups[i].scales[0].rows[row] = block->scales[i][0];
        if (kind.has_half_groups)
            groups[i].scales[1].rows[row] = block->scales[i][4];
        if (kind.has_minimums)
            groups[i].minimums.rows[row] = block->minimums[i];
    }
}

/* The last row is repeated to fill its panel. */
SPECIALIZED void fill_panel(const product *job, size_t first_row, pass *part, format kind)
{
    for (size_t row = 0; row < PANEL_ROWS; row += 8) {
        for (size_t group = 0; group < part->groups; group += kind.groups) {
            const char *blocks = job->weights + (part->first_group + group) / kind.groups * kind.block_bytes;
            unpacked rows[8];
            for (size_t i = 0; i < 8; i++) {
                const char *block = blocks + MIN(first_row + row + i, job->rows - 1) * job->weight_stride;
                __builtin_prefetch(block + PANEL_ROWS * job->weight_stride, 0, 2);
                kind.unpack(block, &rows[i]);
                place_factors(&rows[i], kind, &part->panel[group], row + i);
            }
            for (size_t i = 0; i < kind.groups; i++)
                turn_levels(rows, i, part->panel[group + i].quads, row / 8);
        }
    }
}

SPECIALIZED int_lanes add_quad(int_lanes sums, int_lanes levels, int32_t quad, format kind)
{
#ifdef __AVX512VNNI__
    (void)kind;
    return (int_lanes)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)levels, _mm512_set1_epi32(quad));
#else
    return (int_lanes)add_products((__m256i)sums, (__m256i)levels, _mm256_set1_epi32(quad), kind.is_signed);
#endif
}

#define FOR_EACH_IN_TILE(token, vector)                           \
    UNROLLED for (size_t token = 0; token < TILE_TOKENS; token++) \
        UNROLLED for (size_t vector = 0; vector < TILE_VECTORS; vector++)

/* A run is the quads that share a scale: a group, or half of one. */
SPECIALIZED void add_run(float_lanes totals[TILE_TOKENS][TILE_VECTORS], const panel_group *weights,
                         const input_group inputs[TILE_TOKENS], size_t run, format kind)
{
    size_t quads = kind.has_half_groups ? GROUP_QUADS / 2 : GROUP_QUADS;
    int_lanes sums[TILE_TOKENS][TILE_VECTORS];
    FOR_EACH_IN_TILE(t, v)
    sums[t][v] = (int_lanes){0} + (kind.bias ? inputs[t].unbias[run] : 0);
    UNROLLED
    for (size_t i = 0; i < quads; i++) {
        size_t quad = run * quads + i;
        FOR_EACH_IN_TILE(t, v)
        sums[t][v] = add_quad(sums[t][v], weights->quads[quad].vectors[v], inputs[t].quads[quad], kind);
    }
    FOR_EACH_IN_TILE(t, v)
    totals[t][v] +=
        __builtin_convertvector(sums[t][v], float_lanes) * (weights->scales[run].vectors[v] * inputs[t].scale);
}

SPECIALIZED void multiply_tile(const pass *part, size_t tile, format kind, panel_floats out[TILE_TOKENS])
{
    float_lanes totals[TILE_TOKENS][TILE_VECTORS] = {0};
    for (size_t group = 0; group < part->groups; group++) {
        const input_group *inputs = part->inputs[tile][group];
        add_run(totals, &part->panel[group], inputs, 0, kind);
        if (kind.has_half_groups)
            add_run(totals, &part->panel[group], inputs, 1, kind);
        if (kind.has_minimums)
            FOR_EACH_IN_TILE(t, v)
        totals[t][v] -= part->panel[group].minimums.vectors[v] * inputs[t].sum;
    }
    FOR_EACH_IN_TILE(t, v)
    out[t].vectors[v] = totals[t][v];
}

SPECIALIZED void store_rows(float *restrict output, const panel_floats *restrict totals, size_t rows, bool adds)
{
    for (size_t row = 0; row < rows; row++)
        output[row] = totals->rows[row] + (adds ? output[row] : 0);
}

SPECIALIZED void multiply_panel(const product *job, size_t first_row, const pass *part, format kind)
{
    for (size_t token = 0; token < part->tokens; token += TILE_TOKENS) {
        panel_floats totals[TILE_TOKENS];
        multiply_tile(part, token / TILE_TOKENS, kind, totals);
        for (size_t i = 0; i < MIN(TILE_TOKENS, part->tokens - token); i++)
            store_rows(product_output(job, part->first_token + token + i) + first_row, &totals[i],
                       MIN(PANEL_ROWS, job->rows - first_row), part->first_group > 0);
    }
}

SPECIALIZED void multiply(const product *job, format kind)
{
    pass part;
    size_t row_groups = job->columns / GROUP_WEIGHTS;
    for (part.first_token = 0; part.first_token < job->tokens; part.first_token += PASS_TOKENS) {
        part.tokens = MIN(PASS_TOKENS, job->tokens - part.first_token);
        for (part.first_group = 0; part.first_group < row_groups; part.first_group += PASS_GROUPS) {
            part.groups = MIN(PASS_GROUPS, row_groups - part.first_group);
            round_inputs(job, &part, kind);
            for (size_t row = 0; row < job->rows; row += PANEL_ROWS) {
                fill_panel(job, row, &part, kind);
                multiply_panel(job, row, &part, kind);
            }
        }
    }
}

void VARIANT(product_by_batch)(const product *self)
{
    WITH_FORMAT(multiply, self)
}
