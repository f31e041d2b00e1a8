/* Where in the model a node lies. llama.cpp's own names repeat, and some nodes have none. */
#ifndef ENGINE_LAB_WORKER_PLACE_H
#define ENGINE_LAB_WORKER_PLACE_H

#include "engine/lab/worker/node.h"

#define PLACE_INPUT (-1)

typedef struct place {
    int layer;      /* from PLACE_INPUT up to the number of layers, which is the output */
    int occurrence; /* of its op in that layer, from 0 */
    int64_t site;   /* both and the op as one number, the same in every pass */
} place;

typedef struct place_finder {
    int layers;
    int layer;
    bool layer_has_ended;
    int counts[GGML_OP_COUNT];
} place_finder;

/* Takes every node of every pass in order, and not rewritten. */
place place_of_next(place_finder *self, const graph_node *node);

/* As in "blk.3.rms_norm.1". Configs hold these. */
oa_str place_id(const place_finder *self, place where, oa_str op, oa_arena *arena);

#endif
