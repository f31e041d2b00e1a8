/* Rounds weights into the blocks of engine/model/blocks.h. */
#ifndef ENGINE_MODEL_PULL_QUANTIZE_H
#define ENGINE_MODEL_PULL_QUANTIZE_H

#include <stddef.h>

/* The values are GGUF's own. */
typedef enum weight_type {
    WEIGHTS_F32 = 0,
    WEIGHTS_Q4_0 = 2,
    WEIGHTS_Q5_0 = 6,
    WEIGHTS_Q8_0 = 8,
    WEIGHTS_Q4_K = 12,
    WEIGHTS_Q5_K = 13,
    WEIGHTS_Q6_K = 14,
} weight_type;

/* Scales are half-precision floats, so no type is sure to hold a weight beyond this. */
#define QUANTIZE_LARGEST_WEIGHT 65504.0F

/* A row must be a whole number of blocks of so many weights. */
size_t quantize_block_weights(weight_type type);

size_t quantize_row_bytes(weight_type type, size_t columns);

/* `out` is aligned as a float is. */
void quantize_row(weight_type type, const float *weights, size_t columns, void *out);

#endif
