/*
 * One thread's share of a matrix product, and the three loops that compute one. Whatever includes this is compiled
 * once for each instruction set, and VARIANT() keeps their names apart.
 */
#ifndef ENGINE_LAB_KERNELS_PRODUCT_H
#define ENGINE_LAB_KERNELS_PRODUCT_H

#include <conifer/kernel.h>

#define JOINED(name, variant) name##_##variant
#define WITH_SUFFIX(name, variant) JOINED(name, variant)
#define VARIANT(name) WITH_SUFFIX(name, TUNED_VARIANT)

/* For a loop that takes a format or a count as a constant, and is compiled anew for each. */
#define SPECIALIZED static inline __attribute__((always_inline))
#ifndef UNROLLED
#define UNROLLED _Pragma("GCC unroll 8")
#endif

/* outputs[token][row] is the dot product of weights[row] and inputs[token]. Strides are in bytes. */
typedef struct product {
    int type;
    size_t rows;
    size_t columns;
    size_t tokens;
    const char *weights;
    size_t weight_stride;
    const char *inputs;
    size_t input_stride;
    char *outputs;
    size_t output_stride;
} product;

static inline const float *product_input(const product *self, size_t token)
{
    return (const float *)(self->inputs + token * self->input_stride);
}

static inline float *product_output(const product *self, size_t token)
{
    return (float *)(self->outputs + token * self->output_stride);
}

/* Quantised weights, a token at a time: as fast as memory delivers them. */
void VARIANT(product_by_token)(const product *self);

/* Quantised weights and many tokens, which repay rearranging the weights. */
void VARIANT(product_by_batch)(const product *self);

/* Half-precision weights, such as the keys and values of attention. `columns` is a multiple of 8. */
void VARIANT(product_of_halves)(const product *self);

#endif
