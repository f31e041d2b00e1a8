/*
 * How a GGUF stores quantised weights. A row is a run of blocks, and a block is one or eight groups of 32 weights. A
 * weight is `scale * (level - bias) - minimum`, where the level is the small number that is stored for it.
 */
#ifndef ENGINE_MODEL_BLOCKS_H
#define ENGINE_MODEL_BLOCKS_H

#include <stdint.h>

#define GROUP_WEIGHTS 32
#define K_BLOCK_GROUPS 8
#define K_BLOCK_WEIGHTS (K_BLOCK_GROUPS * GROUP_WEIGHTS)

/* The bits of a half-precision float. */
typedef uint16_t half_bits;

typedef struct q8_0_block {
    half_bits scale;
    int8_t levels[32];
} q8_0_block;

/* Byte i holds weight i in its low half, and weight 16 + i in its high half. The bias is 8. */
typedef struct q4_0_block {
    half_bits scale;
    uint8_t nibbles[16];
} q4_0_block;

/* The same with a fifth bit for each weight, in order. The bias is 16. */
typedef struct q5_0_block {
    half_bits scale;
    uint8_t fifth_bits[4];
    uint8_t nibbles[16];
} q5_0_block;

/*
 * A group's scale and minimum are 6-bit multiples of the two units. Groups 0 to 3 have theirs in the low bits of
 * `scales` and `minimums`. Groups 4 to 7 have their top two bits above those, and the rest in the halves of `rest`.
 */
typedef struct k_block_head {
    half_bits scale_unit;
    half_bits minimum_unit;
    uint8_t scales[4];
    uint8_t minimums[4];
    uint8_t rest[4];
} k_block_head;

/* Each run of 32 bytes holds a group in its low halves, and the next in its high halves. There is no bias. */
typedef struct q4_k_block {
    k_block_head head;
    uint8_t nibbles[4][32];
} q4_k_block;

/* The same, with group g's fifth bits in bit g of `fifth_bits`. */
typedef struct q5_k_block {
    k_block_head head;
    uint8_t fifth_bits[32];
    uint8_t nibbles[4][32];
} q5_k_block;

/*
 * Two halves of four groups. In each, groups 0 and 1 lie in the low halves of the two runs of `nibbles` and groups 2
 * and 3 in the high halves, and `top_bits` has two more bits for each. Every 16 weights have a scale. The bias is 32.
 */
typedef struct q6_k_block {
    uint8_t nibbles[2][2][32];
    uint8_t top_bits[2][32];
    int8_t scales[16];
    half_bits scale_unit;
} q6_k_block;

#endif
