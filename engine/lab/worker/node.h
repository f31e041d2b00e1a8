/* A node of llama.cpp's graph as a kernel sees it, and the rewrites that take a node from the library. */
#ifndef ENGINE_LAB_WORKER_NODE_H
#define ENGINE_LAB_WORKER_NODE_H

#include "oa/str.h"

#include <conifer/kernel.h>
#include <ggml.h>

typedef struct ggml_tensor graph_node;

typedef enum node_op {
    NODE_UNBINDABLE,
    NODE_ADD,
    NODE_MUL,
    NODE_MUL_MAT,
    NODE_RMS_NORM,
    NODE_SOFT_MAX,
    NODE_SWIGLU,
    NODE_RMS_NORM_MUL, /* a span, which its last node computes */
    NODE_OP_COUNT,
} node_op;

const char *node_op_name(node_op op);
node_op node_op_named(const char *name);

/* The op of any node that is not rewritten, spelled as a bindable one is. */
oa_str node_kind(const graph_node *node, oa_arena *arena);

/* These two take nodes that are not rewritten. The second gives the span in which `first` feeds `last`. */
node_op node_op_of(const graph_node *node);
node_op node_span_of(const graph_node *first, const graph_node *last);

static inline bool node_op_is_span(node_op op)
{
    return op == NODE_RMS_NORM_MUL;
}

/* Fills in a call's tensors and parameters, from a node that may be rewritten. */
void node_describe(const graph_node *node, node_op op, conifer_call *call);

/* The parameters with which ggml calls a function of ours for a node. */
typedef struct node_redirection {
    int32_t params[8];
} node_redirection;

node_redirection node_redirection_to(ggml_custom_op_t function, void *context);

/* A rewritten node carries what it was, since llama.cpp may use it for the next token or drop it without a word. */
void node_redirect(graph_node *node, const node_redirection *redirection);
void node_skip(graph_node *node);

/* Undoes either rewrite. Takes any node. */
void node_restore(graph_node *node);

#endif
