/* Putting steps in topological order, by a depth-first search with its own stack, and reporting each cycle. */
#include "engine/workflow/ensemble/reader.h"

#define MAX_STEPS_LISTED 8

/* In place of a depth. */
#define UNSEEN 0
#define PLACED SIZE_MAX

typedef struct visit {
    size_t step;
    size_t next_need;
} visit;

typedef struct search {
    reader *reader;
    size_t *depths; /* of each step on the path, from 1 */
    visit *path;
    size_t depth;
} search;

static void enter(search *self, size_t step)
{
    self->path[self->depth++] = (visit){.step = step};
    self->depths[step] = self->depth;
}

/* The path's last step needs the one at `start`, which in turn needs the rest of the path. */
static void report_cycle(const search *self, size_t start)
{
    reader *from = self->reader;
    size_t last = self->path[self->depth - 1].step;
    oa_buf chain = {.arena = from->arena};
    for (size_t i = start; i < self->depth && i - start < MAX_STEPS_LISTED; i++)
        oa_buf_printf(&chain, "%s%s", i > start ? ", which needs " : "",
                      reader_quote(from, from->flow->steps.items[self->path[i].step].id));
    const oa_json *table = &from->step_tables[last];
    const oa_json *needs = oa_json_get(table, "needs");
    reader_error(from, reader_at(from, needs ? needs : table), "cycle",
                 "a cycle: %s needs %s%s; to loop, name an earlier step in a case of a switch",
                 reader_quote(from, from->flow->steps.items[last].id), oa_buf_str(&chain).ptr,
                 self->depth - start > MAX_STEPS_LISTED ? ", and so on" : "");
    from->tangled = true;
}

static void advance(search *self)
{
    ensemble *flow = self->reader->flow;
    visit *top = &self->path[self->depth - 1];
    ensemble_step *step = &flow->steps.items[top->step];
    if (top->next_need == step->needs.count) {
        step->rank = flow->order.count;
        OA_APPEND(self->reader->arena, &flow->order, top->step);
        self->depths[top->step] = PLACED;
        self->depth--;
        return;
    }
    size_t need = step->needs.items[top->next_need];
    if (self->depths[need] == PLACED) {
        top->next_need++;
    } else if (self->depths[need] == UNSEEN) {
        enter(self, need);
    } else {
        report_cycle(self, self->depths[need] - 1);
        step->needs.items[top->next_need] = step->needs.items[--step->needs.count];
    }
}

void reader_order_steps(reader *self)
{
    size_t count = self->flow->steps.count;
    oa_arena scratch = {0};
    search walk = {
        .reader = self,
        .depths = OA_NEW_ARRAY(&scratch, size_t, count),
        .path = OA_NEW_ARRAY(&scratch, visit, count),
    };
    self->flow->order.count = 0;
    for (size_t step = 0; step < count; step++) {
        if (walk.depths[step] == UNSEEN)
            enter(&walk, step);
        while (walk.depth > 0)
            advance(&walk);
    }
    oa_arena_free(&scratch);
}
