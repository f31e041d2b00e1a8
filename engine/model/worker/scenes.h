/*
 * Made-up exchanges with the usual file tools, in the words that people use. A model of a few hundred million
 * parameters, which was never trained on tools, learns from these when to call one and how to answer from its result.
 */
#ifndef ENGINE_MODEL_WORKER_SCENES_H
#define ENGINE_MODEL_WORKER_SCENES_H

#include "worker_types.h"

typedef struct scene {
    oa_str request;
    worker_call call; /* without a name if the request needs no tool */
    oa_str result;
    oa_str answer;
} scene;

typedef struct scene_list {
    OA_LIST_OF(scene);
} scene_list;

/* Those that these tools can play. If there is no file tool among them, scenes are made up from the first two. */
scene_list scenes_for(worker_tool_list tools, oa_arena *arena);

#endif
