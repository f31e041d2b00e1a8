/* From what a user typed to the files to download. */
#ifndef ENGINE_MODEL_PULL_SELECTION_H
#define ENGINE_MODEL_PULL_SELECTION_H

#include "engine/model/pull/hub.h"
#include "engine/model/pull/recipe.h"

typedef struct model_reference {
    oa_str repository; /* OWNER/REPO, safe in a URL */
    oa_str file;       /* a path, or a weight type such as Q4_K_M; may be absent */
} model_reference;

/* Reads OWNER/REPO[:FILE], or the address of a repository's or a file's page. */
bool reference_parse(oa_str text, oa_arena *arena, model_reference *reference, oa_error *error);

typedef struct selection {
    oa_str name;            /* what the model is called unless the user says otherwise */
    oa_str source;          /* see hub_origin */
    const recipe *recipe;   /* NULL unless it is a checkpoint, to be converted */
    hub_file_list settings; /* a checkpoint's */
    hub_file_list weights;  /* one GGUF, or a checkpoint's shards, whose paths are plain names */
} selection;

bool selection_make(model_reference reference, hub_file_list files, oa_arena *arena, selection *out, oa_error *error);

#endif
