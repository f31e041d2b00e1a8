/* The matrix product as a kernel: which calls it takes, and how the threads divide them. They never wait or share. */
#include "engine/lab/kernels/product.h"

#include <sys/param.h>

/* From so many tokens on, the batch loop is the faster. */
#define BATCH_TOKENS 3

/* Rows are dealt out in whole cache lines of the output, and to the batch loop in whole panels. */
#define DEALT_ROWS 16
#define DEALT_BATCH_ROWS 32

typedef void product_loop(const product *self);

static bool accepts(const conifer_call *call)
{
    const conifer_tensor *weights = &call->inputs[0];
    if (call->inputs[1].type != CONIFER_F32)
        return false;
    switch (weights->type) {
    case CONIFER_F16:
        return weights->shape[0] % 8 == 0;
    case CONIFER_Q8_0:
    case CONIFER_Q4_0:
    case CONIFER_Q5_0:
    case CONIFER_Q4_K:
    case CONIFER_Q5_K:
    case CONIFER_Q6_K:
        return true;
    default:
        return false;
    }
}

/* For one token, the heads that share their keys or values are taken as a batch, which reads those once. */
static conifer_tensor with_heads_as_tokens(conifer_tensor tensor, int64_t sharing)
{
    tensor.shape[1] = sharing;
    tensor.shape[2] /= sharing;
    tensor.stride[1] = tensor.stride[2];
    tensor.stride[2] *= (size_t)sharing;
    return tensor;
}

typedef struct operands {
    conifer_tensor weights;
    conifer_tensor inputs;
    conifer_tensor output;
} operands;

static operands operands_of(const conifer_call *call)
{
    operands all = {.weights = call->inputs[0], .inputs = call->inputs[1], .output = call->output};
    if (all.inputs.shape[1] == 1) {
        int64_t sharing = all.inputs.shape[2] / all.weights.shape[2];
        all.inputs = with_heads_as_tokens(all.inputs, sharing);
        all.output = with_heads_as_tokens(all.output, sharing);
    }
    return all;
}

/* Some rows of one of the output's matrices. Where there are fewer matrices of weights, neighbours share one. */
static product part_of(const operands *all, int64_t matrix, conifer_range rows)
{
    const int64_t *outer = all->output.shape, *own = all->weights.shape;
    int64_t i2 = matrix % outer[2], i3 = matrix / outer[2];
    return (product){
        .type = all->weights.type,
        .rows = (size_t)(rows.end - rows.begin),
        .columns = (size_t)own[0],
        .tokens = (size_t)outer[1],
        .weights = conifer_row_at(&all->weights, rows.begin, i2 * own[2] / outer[2], i3 * own[3] / outer[3]),
        .weight_stride = all->weights.stride[1],
        .inputs = conifer_row_at(&all->inputs, 0, i2, i3),
        .input_stride = all->inputs.stride[1],
        .outputs = (char *)conifer_row_at(&all->output, 0, i2, i3) + (size_t)rows.begin * sizeof(float),
        .output_stride = all->output.stride[1],
    };
}

static product_loop *loop_for(const operands *all)
{
    if (all->weights.type == CONIFER_F16)
        return VARIANT(product_of_halves);
    return all->inputs.shape[1] >= BATCH_TOKENS ? VARIANT(product_by_batch) : VARIANT(product_by_token);
}

static void run(const conifer_call *call)
{
    operands all = operands_of(call);
    product_loop *loop = loop_for(&all);
    int64_t rows = all.output.shape[0], dealt = loop == VARIANT(product_by_batch) ? DEALT_BATCH_ROWS : DEALT_ROWS;
    int64_t deals = howmany(rows, dealt);
    conifer_range mine = conifer_share(call, deals * all.output.shape[2] * all.output.shape[3]);
    while (mine.begin < mine.end) {
        int64_t first = mine.begin % deals, count = MIN(deals - first, mine.end - mine.begin);
        conifer_range taken = {.begin = first * dealt, .end = MIN((first + count) * dealt, rows)};
        product part = part_of(&all, mine.begin / deals, taken);
        loop(&part);
        mine.begin += count;
    }
}

CONIFER_KERNEL(VARIANT(mul_mat)) = {.op = "mul_mat", .accepts = accepts, .run = run};
