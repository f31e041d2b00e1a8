/*
 * A grid that just spans the weights is seldom the best: a tighter one clips the largest weight but serves the rest
 * better, and a looser one may happen to pass near more of them. So several are tried. Each only decides the levels;
 * least squares then gives the scale and the minimum that suit those.
 */
#include "engine/model/pull/fit.h"

#include <float.h>
#include <math.h>

/* How many more steps than it has a grid would need to span the weights. */
static const float overhangs[] = {0, -0.9F, -0.6F, -0.3F, 0.3F, 0.6F, 0.9F, -1.2F, -1.5F};
#define OVERHANGS (sizeof overhangs / sizeof *overhangs)

/* Sums are kept side by side, which lets the compiler use vector instructions. */
#define LANES 8

static float inverse_of(float scale)
{
    return fabsf(scale) >= FLT_MIN ? 1 / scale : 0;
}

static inline float nearest_level(grid points, float inverse, float weight)
{
    const float drops_the_fraction = 0x1.8p23F;
    float level = (weight + points.minimum) * inverse;
    level = level > (float)points.lowest ? level : (float)points.lowest;
    level = level < (float)points.highest ? level : (float)points.highest;
    return level + drops_the_fraction - drops_the_fraction;
}

typedef struct moments {
    float levels;
    float squares;  /* of the levels */
    float products; /* of level and weight */
} moments;

static moments measure(grid points, const float *weights, size_t count)
{
    float inverse = inverse_of(points.scale), levels[LANES] = {0}, squares[LANES] = {0}, products[LANES] = {0};
    for (size_t first = 0; first < count; first += LANES) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            float weight = weights[first + lane], level = nearest_level(points, inverse, weight);
            levels[lane] += level;
            squares[lane] += level * level;
            products[lane] += level * weight;
        }
    }
    moments sum = {0};
    for (size_t lane = 0; lane < LANES; lane++)
        sum = (moments){sum.levels + levels[lane], sum.squares + squares[lane], sum.products + products[lane]};
    return sum;
}

/* The side of zero with the extra level goes to the largest weight. */
grid fit_around_zero(const float *weights, size_t count, int bias)
{
    float largest = 0, best_gain = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabsf(weights[i]) > fabsf(largest) ? weights[i] : largest;
    grid best = {.lowest = -bias, .highest = bias - 1}, trial = best;
    for (size_t i = 0; i < OVERHANGS; i++) {
        trial.scale = -largest / ((float)bias + overhangs[i]);
        moments sum = measure(trial, weights, count);
        float scale = sum.products * inverse_of(sum.squares), gain = scale * sum.products;
        if (gain > best_gain) {
            best_gain = gain;
            best.scale = scale;
        }
    }
    return best;
}

/* Moves the grid to suit its levels, and returns how much of the weights' sum of squares it then accounts for. */
static float refit(grid *points, const float *weights, size_t count, float total)
{
    moments sum = measure(*points, weights, count);
    float spread = (float)count * sum.squares - sum.levels * sum.levels;
    points->scale = ((float)count * sum.products - sum.levels * total) * inverse_of(spread);
    points->minimum = (points->scale * sum.levels - total) / (float)count;
    if (points->minimum < 0 || points->scale < 0) {
        points->minimum = 0;
        points->scale = fmaxf(0, sum.products * inverse_of(sum.squares));
    }
    return points->scale * sum.products - points->minimum * total;
}

grid fit_from_minimum(const float *weights, size_t count, int highest)
{
    float least = 0, most = weights[0], total = 0, best_gain = 0;
    for (size_t i = 0; i < count; i++) {
        least = weights[i] < least ? weights[i] : least;
        most = weights[i] > most ? weights[i] : most;
        total += weights[i];
    }
    grid best = {.highest = highest};
    for (size_t i = 0; i < OVERHANGS; i++) {
        float scale = (most - least) / ((float)highest + overhangs[i]);
        grid trial = {.scale = scale, .minimum = -least - scale * overhangs[i] / 2, .highest = highest};
        refit(&trial, weights, count, total);
        float gain = refit(&trial, weights, count, total);
        if (gain > best_gain) {
            best_gain = gain;
            best = trial;
        }
    }
    return best;
}

void fit_levels(grid points, const float *weights, size_t count, uint8_t *levels)
{
    float inverse = inverse_of(points.scale);
    for (size_t i = 0; i < count; i++)
        levels[i] = (uint8_t)((int)nearest_level(points, inverse, weights[i]) - points.lowest);
}
