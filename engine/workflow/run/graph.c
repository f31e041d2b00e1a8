/* Readiness, skips and loops. */
#include "engine/workflow/run/graph.h"

#include <stdlib.h>

static const ensemble_step *step_at(const graph *self, size_t step)
{
    return &self->flow->steps.items[step];
}

static void make_ready(graph *self, size_t step)
{
    self->nodes[step].state = GRAPH_READY;
    OA_APPEND(self->arena, &self->ready, step);
}

void graph_init(graph *self, const ensemble *flow, oa_arena *arena)
{
    *self = (graph){.flow = flow, .arena = arena, .nodes = OA_NEW_ARRAY(arena, graph_node, flow->steps.count)};
    for (size_t step = 0; step < flow->steps.count; step++) {
        self->nodes[step].unsettled = step_at(self, step)->needs.count;
        if (self->nodes[step].unsettled == 0)
            make_ready(self, step);
    }
}

static int compare_indexes(const void *a, const void *b)
{
    size_t left = *(const size_t *)a;
    size_t right = *(const size_t *)b;
    return (left > right) - (left < right);
}

void graph_sort(ensemble_indexes steps)
{
    if (steps.count > 1)
        qsort(steps.items, steps.count, sizeof *steps.items, compare_indexes);
}

void graph_ready(graph *self, ensemble_indexes *wave)
{
    ensemble_indexes *ready = &self->ready;
    graph_sort(*ready);
    wave->count = 0;
    for (size_t i = 0; i < ready->count; i++) {
        size_t step = ready->items[i];
        bool repeats = wave->count > 0 && wave->items[wave->count - 1] == step;
        if (repeats || self->nodes[step].state != GRAPH_READY)
            continue;
        ready->items[wave->count] = step;
        OA_APPEND(self->arena, wave, step);
    }
    ready->count = wave->count;
}

void graph_park(graph *self, size_t step)
{
    self->nodes[step].state = GRAPH_PARKED;
    self->parked_count++;
}

static bool is_settled(graph_state state)
{
    return state == GRAPH_DONE || state == GRAPH_SKIPPED;
}

static void settle(graph *self, size_t step, graph_state state)
{
    self->nodes[step].state = state;
    ensemble_indexes dependents = step_at(self, step)->dependents;
    for (size_t i = 0; i < dependents.count; i++)
        if (--self->nodes[dependents.items[i]].unsettled == 0)
            OA_APPEND(self->arena, &self->undecided, dependents.items[i]);
}

/* Puts `start`, and all that followed from it, back to waiting. Nothing has followed from an unsettled step. */
static void rewind_from(graph *self, size_t start)
{
    self->stack.count = 0;
    OA_APPEND(self->arena, &self->stack, start);
    while (self->stack.count > 0) {
        size_t step = self->stack.items[--self->stack.count];
        graph_state was = self->nodes[step].state;
        self->nodes[step].state = GRAPH_WAITING;
        if (was == GRAPH_PARKED) {
            self->parked_count--;
            OA_APPEND(self->arena, &self->unparked, step);
        }
        if (!is_settled(was))
            continue;
        ensemble_indexes dependents = step_at(self, step)->dependents;
        for (size_t i = 0; i < dependents.count; i++) {
            self->nodes[dependents.items[i]].unsettled++;
            OA_APPEND(self->arena, &self->stack, dependents.items[i]);
        }
    }
}

static bool is_due(const graph *self, size_t step)
{
    return self->nodes[step].state == GRAPH_WAITING && self->nodes[step].unsettled == 0;
}

/* Visits all that followed from `start`, and says whether any of it is ready. A gate holds up no loop. */
static bool has_work_left(graph *self, size_t start)
{
    self->searches++;
    self->stack.count = 0;
    OA_APPEND(self->arena, &self->stack, start);
    while (self->stack.count > 0) {
        size_t step = self->stack.items[--self->stack.count];
        graph_node *node = &self->nodes[step];
        if (node->state == GRAPH_READY && step_at(self, step)->kind != ENSEMBLE_STEP_KIND_GATE)
            return true;
        if (!is_settled(node->state) || node->visit == self->searches)
            continue;
        node->visit = self->searches;
        ensemble_indexes dependents = step_at(self, step)->dependents;
        for (size_t i = 0; i < dependents.count; i++)
            OA_APPEND(self->arena, &self->stack, dependents.items[i]);
    }
    return false;
}

/* A pass is over once its side branches have run, and the loops inside it too. */
static bool is_pass_over(graph *self, size_t start)
{
    if (has_work_left(self, start))
        return false;
    for (size_t i = 0; i < self->looping.count; i++) {
        const graph_node *other = &self->nodes[self->looping.items[i]];
        if (other->arm->target != start && self->nodes[other->arm->target].visit == self->searches)
            return false;
    }
    return true;
}

static void follow_loops(graph *self)
{
    ensemble_indexes *looping = &self->looping;
    ensemble_indexes *restarts = &self->restarts;
    restarts->count = 0;
    for (size_t i = 0; i < looping->count; i++) {
        size_t start = self->nodes[looping->items[i]].arm->target;
        if (is_pass_over(self, start))
            OA_APPEND(self->arena, restarts, start);
    }
    /* Every loop is rewound before any restarts, in case one's target needs what another takes back. */
    for (size_t i = 0; i < restarts->count; i++)
        rewind_from(self, restarts->items[i]);
    for (size_t i = 0; i < restarts->count; i++)
        if (is_due(self, restarts->items[i]))
            make_ready(self, restarts->items[i]);

    size_t kept = 0;
    for (size_t i = 0; i < looping->count; i++)
        if (self->nodes[looping->items[i]].state == GRAPH_LOOPING)
            looping->items[kept++] = looping->items[i];
    looping->count = kept;
}

static bool has_arm_to(const ensemble_step *from, size_t target)
{
    if (from->kind != ENSEMBLE_STEP_KIND_SWITCH)
        return false;
    for (size_t i = 0; i < from->choice.arms.count; i++)
        if (from->choice.arms.items[i].target == target)
            return true;
    return false;
}

/* Whether the way that `chooser` took leads to `target`, directly or through steps that ran. */
static bool leads_to(graph *self, size_t chooser, size_t target)
{
    if (self->nodes[chooser].state != GRAPH_DONE)
        return false;
    self->searches++;
    self->stack.count = 0;
    OA_APPEND(self->arena, &self->stack, self->nodes[chooser].arm->target);
    while (self->stack.count > 0) {
        size_t step = self->stack.items[--self->stack.count];
        graph_node *node = &self->nodes[step];
        if (step == target)
            return true;
        if (node->state != GRAPH_DONE || node->visit == self->searches)
            continue;
        node->visit = self->searches;
        const ensemble_step *from = step_at(self, step);
        for (size_t i = 0; i < from->dependents.count; i++) {
            size_t next = from->dependents.items[i];
            if (!node->arm || node->arm->target == next || !has_arm_to(from, next))
                OA_APPEND(self->arena, &self->stack, next);
        }
    }
    return false;
}

/* A step that switches name runs if one of them leads to it. Any other runs if any step that it needs ran. */
static bool is_alive(graph *self, size_t step)
{
    bool guarded = false;
    bool any_ran = false;
    ensemble_indexes needs = step_at(self, step)->needs;
    for (size_t i = 0; i < needs.count; i++) {
        size_t need = needs.items[i];
        any_ran |= self->nodes[need].state == GRAPH_DONE;
        if (!has_arm_to(step_at(self, need), step))
            continue;
        if (leads_to(self, need, step))
            return true;
        guarded = true;
    }
    return any_ran && !guarded;
}

/* A switch that loops stays unsettled, so nothing after it is decided before the last pass. */
static void finish(graph *self, size_t step)
{
    graph_node *node = &self->nodes[step];
    if (node->arm && node->arm->loops) {
        node->state = GRAPH_LOOPING;
        OA_APPEND(self->arena, &self->looping, step);
    } else {
        settle(self, step, GRAPH_DONE);
    }
}

void graph_barrier(graph *self, ensemble_indexes finished)
{
    self->skipped.count = self->unparked.count = self->undecided.count = 0;
    for (size_t i = 0; i < finished.count; i++)
        finish(self, finished.items[i]);
    for (size_t i = 0; i < self->undecided.count; i++) {
        size_t step = self->undecided.items[i];
        if (!is_due(self, step))
            continue;
        if (is_alive(self, step)) {
            make_ready(self, step);
        } else {
            settle(self, step, GRAPH_SKIPPED);
            OA_APPEND(self->arena, &self->skipped, step);
        }
    }
    follow_loops(self);
}
