/* The model's compute graph, as seen while it decodes one token. */
#ifndef ENGINE_LAB_WORKER_TRACE_H
#define ENGINE_LAB_WORKER_TRACE_H

#include "engine/model/worker/resident.h"

/* No user's kernel may be bound. */
bool trace_model(resident *model, oa_arena *arena, lab_trace *trace, oa_error *error);

#endif
