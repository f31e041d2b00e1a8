/*
 * Which steps of a run are ready, given those that have finished. It does no I/O, so replaying a run's barriers
 * rebuilds it exactly. A barrier costs time in proportion to the steps that it touches. For one thread.
 */
#ifndef ENGINE_WORKFLOW_RUN_GRAPH_H
#define ENGINE_WORKFLOW_RUN_GRAPH_H

#include "engine/workflow/ensemble/ensemble.h"

typedef enum graph_state {
    GRAPH_WAITING, /* for the steps that it needs */
    GRAPH_READY,
    GRAPH_PARKED,  /* a gate that is shut */
    GRAPH_LOOPING, /* a switch that chose a loop, until the rest of that pass has run */
    GRAPH_DONE,
    GRAPH_SKIPPED,
} graph_state;

typedef struct graph_node {
    graph_state state;
    size_t unsettled;        /* how many of its needs are neither done nor skipped */
    const ensemble_arm *arm; /* the way that a switch took; set it before the barrier */
    size_t visit;            /* the last search that came by */
} graph_node;

typedef struct graph {
    const ensemble *flow;
    oa_arena *arena;
    graph_node *nodes;
    size_t parked_count;

    /* What the last barrier did. */
    ensemble_indexes skipped;
    ensemble_indexes unparked; /* gates that a loop took back */

    ensemble_indexes ready; /* may hold repeats, and steps that are ready no longer */
    ensemble_indexes looping;
    ensemble_indexes restarts;
    ensemble_indexes undecided;
    ensemble_indexes stack;
    size_t searches;
} graph;

void graph_init(graph *self, const ensemble *flow, oa_arena *arena);

/* Into declaration order. */
void graph_sort(ensemble_indexes steps);

/* Replaces `wave` with the ready steps, in declaration order. */
void graph_ready(graph *self, ensemble_indexes *wave);

/* Takes a ready gate out of the waves to come. */
void graph_park(graph *self, size_t step);

/* Marks the steps as done, decides which steps run next and which are skipped, and follows the loops that are due. */
void graph_barrier(graph *self, ensemble_indexes finished);

#endif
