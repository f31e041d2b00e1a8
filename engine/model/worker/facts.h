/* What the worker tells of its model. */
#ifndef ENGINE_MODEL_WORKER_FACTS_H
#define ENGINE_MODEL_WORKER_FACTS_H

#include "engine/model/worker/resident.h"

worker_facts facts_of(const resident *model, oa_arena *arena);

#endif
