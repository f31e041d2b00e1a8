#include "engine/lab/worker/node.h"

#include <ctype.h>

#define REWRITTEN 0x436f6e69
#define KEPT_PARAMS 4

/* What a rewritten node holds in its `op_params`. No bindable op has more parameters than are kept. */
typedef struct rewrite {
    node_redirection redirection;
    int32_t mark;
    int32_t op;
    int32_t params[KEPT_PARAMS];
} rewrite;

_Static_assert(sizeof(rewrite) <= GGML_MAX_OP_PARAMS, "a rewrite fits in a node");

static const char *const op_names[NODE_OP_COUNT] = {
    [NODE_UNBINDABLE] = "",       [NODE_ADD] = "add",
    [NODE_MUL] = "mul",           [NODE_MUL_MAT] = "mul_mat",
    [NODE_RMS_NORM] = "rms_norm", [NODE_SOFT_MAX] = "soft_max",
    [NODE_SWIGLU] = "swiglu",     [NODE_RMS_NORM_MUL] = "rms_norm+mul",
};

const char *node_op_name(node_op op)
{
    return op_names[op];
}

node_op node_op_named(const char *name)
{
    for (node_op op = NODE_ADD; op < NODE_OP_COUNT; op++)
        if (strcmp(name, op_names[op]) == 0)
            return op;
    return NODE_UNBINDABLE;
}

oa_str node_kind(const graph_node *node, oa_arena *arena)
{
    const char *name = ggml_op_desc(node);
    char *lowered = oa_arena_copy(arena, name, strlen(name) + 1);
    for (char *letter = lowered; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return oa_cstr(lowered);
}

static bool is_rewritten(const graph_node *node)
{
    return (node->op == GGML_OP_CUSTOM || node->op == GGML_OP_NONE) &&
           ((const rewrite *)node->op_params)->mark == REWRITTEN;
}

static float float_param(const graph_node *node, size_t index)
{
    const int32_t *params = is_rewritten(node) ? ((const rewrite *)node->op_params)->params : node->op_params;
    float value;
    memcpy(&value, &params[index], sizeof value);
    return value;
}

static bool has_float_rows(const graph_node *tensor, int64_t length)
{
    return tensor && tensor->type == GGML_TYPE_F32 && tensor->nb[0] == sizeof(float) && tensor->ne[0] == length;
}

static bool is_plain_product(const graph_node *node)
{
    const graph_node *matrix = node->src[0];
    const struct ggml_type_traits *traits = ggml_get_type_traits(matrix->type);
    return has_float_rows(node->src[1], matrix->ne[0]) && matrix->nb[0] == traits->type_size &&
           (matrix->type == GGML_TYPE_F32 || traits->to_float);
}

/* Without ALiBi's slopes or attention sinks. */
static bool is_plain_softmax(const graph_node *node)
{
    return (!node->src[1] || has_float_rows(node->src[1], node->ne[0])) && !node->src[2] && float_param(node, 1) == 0;
}

static node_op op_if(const graph_node *node, int row_inputs, bool is_plain, node_op op)
{
    for (int i = 0; i < row_inputs; i++)
        is_plain = is_plain && has_float_rows(node->src[i], node->ne[0]);
    return is_plain && has_float_rows(node, node->ne[0]) ? op : NODE_UNBINDABLE;
}

node_op node_op_of(const graph_node *node)
{
    switch (node->op) {
    case GGML_OP_ADD:
        return op_if(node, 2, true, NODE_ADD);
    case GGML_OP_MUL:
        return op_if(node, 2, true, NODE_MUL);
    case GGML_OP_MUL_MAT:
        return op_if(node, 0, is_plain_product(node), NODE_MUL_MAT);
    case GGML_OP_RMS_NORM:
        return op_if(node, 1, true, NODE_RMS_NORM);
    case GGML_OP_SOFT_MAX:
        return op_if(node, 1, is_plain_softmax(node), NODE_SOFT_MAX);
    case GGML_OP_GLU:
        return op_if(node, 2, ggml_get_glu_op(node) == GGML_GLU_OP_SWIGLU, NODE_SWIGLU);
    default:
        return NODE_UNBINDABLE;
    }
}

/* Only a last node that works in place is sure to leave the first one's input alone until the span runs. */
node_op node_span_of(const graph_node *first, const graph_node *last)
{
    bool is_chain = first && last->src[0] == first && last->data == first->data;
    bool is_norm = is_chain && node_op_of(first) == NODE_RMS_NORM && node_op_of(last) == NODE_MUL;
    return is_norm ? NODE_RMS_NORM_MUL : NODE_UNBINDABLE;
}

static void describe_tensor(const graph_node *tensor, conifer_tensor *described)
{
    described->data = tensor->data;
    described->type = (int)tensor->type;
    memcpy(described->shape, tensor->ne, sizeof described->shape);
    memcpy(described->stride, tensor->nb, sizeof described->stride);
    described->to_float = tensor->type == GGML_TYPE_F32 ? NULL : ggml_get_type_traits(tensor->type)->to_float;
}

void node_describe(const graph_node *node, node_op op, conifer_call *call)
{
    const graph_node *first = node_op_is_span(op) ? node->src[0] : node;
    describe_tensor(node, &call->output);
    describe_tensor(first->src[0], &call->inputs[0]);
    if (node->src[1])
        describe_tensor(node->src[1], &call->inputs[1]);
    call->input_count = node->src[1] ? 2 : 1;
    call->epsilon = op == NODE_RMS_NORM || op == NODE_RMS_NORM_MUL ? float_param(first, 0) : 0;
    call->scale = op == NODE_SOFT_MAX ? float_param(node, 0) : 0;
}

/* The layout of the parameters is ggml's secret, so they are copied from a node that it made. */
node_redirection node_redirection_to(ggml_custom_op_t function, void *context)
{
    struct ggml_context *memory = ggml_init((struct ggml_init_params){ggml_tensor_overhead(), NULL, true});
    graph_node *sample =
        ggml_custom_4d(memory, GGML_TYPE_F32, 1, 1, 1, 1, NULL, 0, function, GGML_N_TASKS_MAX, context);
    node_redirection redirection;
    memcpy(redirection.params, sample->op_params, sizeof redirection.params);
    ggml_free(memory);
    return redirection;
}

static void rewrite_as(graph_node *node, enum ggml_op op, const node_redirection *redirection)
{
    node_restore(node);
    rewrite rewritten = {.redirection = *redirection, .mark = REWRITTEN, .op = (int32_t)node->op};
    memcpy(rewritten.params, node->op_params, sizeof rewritten.params);
    memcpy(node->op_params, &rewritten, sizeof rewritten);
    node->op = op;
}

void node_redirect(graph_node *node, const node_redirection *redirection)
{
    rewrite_as(node, GGML_OP_CUSTOM, redirection);
}

void node_skip(graph_node *node)
{
    rewrite_as(node, GGML_OP_NONE, &(node_redirection){0});
}

void node_restore(graph_node *node)
{
    if (!is_rewritten(node))
        return;
    rewrite rewritten;
    memcpy(&rewritten, node->op_params, sizeof rewritten);
    memset(node->op_params, 0, sizeof node->op_params);
    memcpy(node->op_params, rewritten.params, sizeof rewritten.params);
    node->op = (enum ggml_op)rewritten.op;
}
