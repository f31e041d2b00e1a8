/* The placement ladder: whether a task would be admitted, and if not, the first reason. It writes nothing. */
#ifndef ENGINE_CANOPY_LADDER_H
#define ENGINE_CANOPY_LADDER_H

#include "canopy_types.h"
#include "engine/canopy/parts.h"
#include "engine/proxy/link.h"
#include "host_types.h"

typedef struct verdict {
    canopy_refusal refusal; /* 0 if the task is admitted */
    oa_str why;

    /* What an admitted task runs with. */
    int64_t budget_nanousd;
    canopy_instance instance;
    oa_str model; /* that its harness is told to ask for; may be absent */
    const char *program;
    proxy_link proxy;
} verdict;

/* A refusal is a success. Only a bad request and a malfunction fail. */
bool ladder_climb(const canopy_parts *parts, const host_canopy_plan_request *request, oa_arena *arena, verdict *result,
                  oa_error *error);

#endif
