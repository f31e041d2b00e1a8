/* What semantic.c and embedding.c share. */
#ifndef ENGINE_ARCHIVE_FIND_VECTORS_H
#define ENGINE_ARCHIVE_FIND_VECTORS_H

#include "engine/archive/find/semantic.h"
#include "engine/model/model.h"

struct semantic {
    archive *store;
    model *embedder;
    pthread_t thread;
    bool is_running;
};

/* Embeds the start of each text, until the archive is interrupted. */
bool vectors_compute(semantic *self, oa_str_list texts, oa_arena *arena, model_embeddings *out, oa_error *error);

#endif
