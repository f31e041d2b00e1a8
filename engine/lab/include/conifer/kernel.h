/*
 * A kernel: C that computes one op of a model in place of llama.cpp. This header is all that one needs.
 *
 *     static void run(const conifer_call *call) { ... }
 *     CONIFER_KERNEL(my_norm) = {.op = "rms_norm", .run = run};
 *
 * `conifer lab ops` says what each op's inputs and parameters are, and `conifer lab stub OP` prints a kernel for it.
 */
#ifndef CONIFER_KERNEL_H
#define CONIFER_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* GGUF's numbers for the commonest types. A tensor may be of any other. */
enum {
    CONIFER_F32 = 0,
    CONIFER_F16 = 1,
    CONIFER_Q4_0 = 2,
    CONIFER_Q5_0 = 6,
    CONIFER_Q8_0 = 8,
    CONIFER_Q4_K = 12,
    CONIFER_Q5_K = 13,
    CONIFER_Q6_K = 14,
    CONIFER_BF16 = 30,
};

/* Rows of `shape[0]` values, which lie side by side, in three outer dimensions, which may have any strides. */
typedef struct conifer_tensor {
    void *data;
    int type;
    int64_t shape[4];
    size_t stride[4]; /* in bytes; the first is the size of a value, or of a quantised block */
    void (*to_float)(const void *row, float *values, int64_t count); /* NULL for CONIFER_F32 */
} conifer_tensor;

#define CONIFER_MAX_INPUTS 3

/* One op to compute. But for a matrix product, the output may be the very memory of an input of its shape. */
typedef struct conifer_call {
    conifer_tensor output;                     /* always CONIFER_F32 */
    conifer_tensor inputs[CONIFER_MAX_INPUTS]; /* only to be read */
    int input_count;
    float epsilon; /* of a norm */
    float scale;   /* of a softmax */

    int thread; /* from 0 */
    int threads;
    void *scratch; /* shared by the threads, aligned to 64 bytes, and not kept between calls */

    void (*barrier)(void *team); /* see conifer_barrier() */
    void *team;
} conifer_call;

typedef struct conifer_kernel {
    const char *op;

    /*
     * These two may be NULL. They are asked on one thread before the inputs are computed, so they may look at types,
     * shapes and `threads`, but not at data. A call that is declined goes to the built-in kernels.
     */
    bool (*accepts)(const conifer_call *call);
    size_t (*scratch_size)(const conifer_call *call);

    /* Runs on all the threads at once. Between them they write the whole output. */
    void (*run)(const conifer_call *call);
} conifer_kernel;

/* Defines a source's one kernel. Those that are compiled with Conifer keep their names, so that they can be linked. */
#ifdef CONIFER_BUILT_IN
#define CONIFER_KERNEL(name) const conifer_kernel name
#else
#define CONIFER_KERNEL(name) const conifer_kernel conifer_exported_kernel
#endif

/* Waits until every thread has come here, and shows each what the others wrote. */
static inline void conifer_barrier(const conifer_call *call)
{
    call->barrier(call->team);
}

typedef struct conifer_range {
    int64_t begin;
    int64_t end;
} conifer_range;

/* This thread's part of `count` pieces of work. */
static inline conifer_range conifer_share(const conifer_call *call, int64_t count)
{
    return (conifer_range){count * call->thread / call->threads, count * (call->thread + 1) / call->threads};
}

static inline int64_t conifer_row_count(const conifer_tensor *tensor)
{
    return tensor->shape[1] * tensor->shape[2] * tensor->shape[3];
}

static inline void *conifer_row_at(const conifer_tensor *tensor, int64_t i1, int64_t i2, int64_t i3)
{
    const size_t *stride = tensor->stride;
    return (char *)tensor->data + (size_t)i1 * stride[1] + (size_t)i2 * stride[2] + (size_t)i3 * stride[3];
}

/* The row of `tensor` that goes with the output's row number `row`. A tensor with fewer rows repeats. */
static inline void *conifer_row(const conifer_call *call, const conifer_tensor *tensor, int64_t row)
{
    const int64_t *outer = call->output.shape, *own = tensor->shape;
    return conifer_row_at(tensor, row % outer[1] % own[1], row / outer[1] % outer[2] % own[2],
                          row / outer[1] / outer[2] % own[3]);
}

#endif
