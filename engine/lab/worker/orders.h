/* The worker's `lab` command. */
#ifndef ENGINE_LAB_WORKER_ORDERS_H
#define ENGINE_LAB_WORKER_ORDERS_H

#include "engine/model/worker/resident.h"

/* Carries out an Order of contracts/lab.yaml, and leaves the cache empty. `host` is the descriptor for events. */
bool orders_obey(resident *model, const oa_json *body, int host, oa_arena *arena, const oa_json **result,
                 oa_error *error);

#endif
