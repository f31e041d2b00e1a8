#include "engine/lab/worker/place.h"

#include <stdlib.h>

static bool begins_a_pass(const graph_node *node)
{
    return node->op == GGML_OP_GET_ROWS && strcmp(node->src[0]->name, "token_embd.weight") == 0;
}

/* A layer's nodes are named as in "ffn_up-3". One without a number goes with the node before it. */
static int layer_of(const place_finder *self, const graph_node *node)
{
    if (oa_str_starts_with(oa_cstr(node->name), "result_"))
        return self->layers;
    const char *dash = strrchr(node->name, '-');
    int named = dash ? (int)strtol(dash + 1, NULL, 10) : PLACE_INPUT;
    int reached = self->layer + self->layer_has_ended;
    return named > reached && named < self->layers ? named : reached;
}

place place_of_next(place_finder *self, const graph_node *node)
{
    bool is_first = begins_a_pass(node);
    int layer = is_first ? PLACE_INPUT : layer_of(self, node);
    if (is_first || layer != self->layer)
        memset(self->counts, 0, sizeof self->counts);
    self->layer = layer;
    self->layer_has_ended = layer < self->layers && oa_str_starts_with(oa_cstr(node->name), "l_out-") &&
                            !strchr(node->name, ' '); /* a view of it is "l_out-3 (view)" */
    int occurrence = self->counts[node->op]++;
    return (place){layer, occurrence, (int64_t)(layer + 1) << 32 | (int64_t)node->op << 20 | occurrence};
}

oa_str place_id(const place_finder *self, place where, oa_str op, oa_arena *arena)
{
    if (where.layer != PLACE_INPUT && where.layer != self->layers)
        return oa_str_format(arena, "blk.%d.%s.%d", where.layer, op.ptr, where.occurrence);
    return oa_str_format(arena, "%s.%s.%d", where.layer == PLACE_INPUT ? "input" : "output", op.ptr, where.occurrence);
}
