/* Finds the evenly spaced values that come closest to some weights, in the sum of squared errors. */
#ifndef ENGINE_MODEL_PULL_FIT_H
#define ENGINE_MODEL_PULL_FIT_H

#include <stddef.h>
#include <stdint.h>

/* The values `scale * level - minimum`, for the levels from `lowest` to `highest`. */
typedef struct grid {
    float scale;
    float minimum;
    int lowest;
    int highest;
} grid;

/* Counts are multiples of 8. */

/* With levels from `-bias` to `bias - 1`, and no minimum. The scale may be negative. */
grid fit_around_zero(const float *weights, size_t count, int bias);

/* With levels from 0 to `highest`. Neither the scale nor the minimum is negative. */
grid fit_from_minimum(const float *weights, size_t count, int highest);

/* Each weight's nearest level, counted from the lowest. */
void fit_levels(grid points, const float *weights, size_t count, uint8_t *levels);

#endif
