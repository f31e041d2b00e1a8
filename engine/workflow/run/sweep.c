/* Opening gates from outside their runs: by time, by value and by event. */
#include "engine/workflow/run/segment.h"

#include "engine/base/log.h"
#include "engine/base/timestamp.h"

/* How often `serve --sweep` looks. A value gate's tool may be a command or a fetch, so it is asked less often. */
#define TIME_PERIOD MS_PER_SECOND
#define VALUE_PERIOD (30 * MS_PER_SECOND)

/* Opens each gate that has been given an output, and lets a run go on. */
static bool open_gates(runs *self, gate_rows gates, oa_arena *arena, control_opened_gate_list *opened, oa_error *error)
{
    bool ok = true;
    pthread_mutex_lock(&self->lock);
    if (gates.count > 0) {
        sql *db = journal_write(self->options.journal);
        for (size_t i = 0; i < gates.count; i++)
            if (run_store_open_gate(db, &gates.items[i], gates.items[i].gate.output))
                OA_APPEND(arena, opened,
                          (control_opened_gate){.run = gates.items[i].run, .step = gates.items[i].gate.step});
        ok = journal_end(db, error);
    }
    slot_wake_due(self);
    pthread_mutex_unlock(&self->lock);
    return ok;
}

static gate_rows with_output(gate_rows gates, oa_str output)
{
    for (size_t i = 0; i < gates.count; i++)
        gates.items[i].gate.output = output;
    return gates;
}

static bool sweep_times(runs *self, oa_arena *arena, control_opened_gate_list *opened, oa_error *error)
{
    int64_t now = clock_now(self->options.clock);
    sql *db = journal_read(self->options.journal);
    gate_rows due = with_output(run_store_due_gates(db, self->options.root, now, arena), timestamp_format(now, arena));
    return journal_end(db, error) && open_gates(self, due, arena, opened, error);
}

static bool sweep_values(runs *self, oa_arena *arena, control_opened_gate_list *opened, oa_error *error)
{
    sql *db = journal_read(self->options.journal);
    gate_rows shut = run_store_value_gates(db, self->options.root, arena);
    if (!journal_end(db, error))
        return false;
    gate_rows matched = {0};
    for (size_t i = 0; i < shut.count && !self->stopping; i++) {
        gate_row row = shut.items[i];
        oa_arena probe = {0};
        oa_error denied;
        if (!gate_probe(self, row.run, &row.gate, &probe, &row.gate.output, &denied))
            log_warning("%s cannot pass \"%.*s\": %s", row.run.ptr, OA_STR_ARG(row.gate.step), denied.message);
        row.gate.output = oa_str_copy(arena, row.gate.output);
        if (row.gate.output.ptr)
            OA_APPEND(arena, &matched, row);
        oa_arena_free(&probe);
    }
    return open_gates(self, matched, arena, opened, error);
}

bool runs_sweep(runs *self, oa_arena *arena, control_opened_gate_list *opened, oa_error *error)
{
    *opened = (control_opened_gate_list){0};
    return sweep_times(self, arena, opened, error) && sweep_values(self, arena, opened, error);
}

bool runs_deliver(runs *self, oa_str event, oa_str payload, oa_arena *arena, control_opened_gate_list *opened,
                  oa_error *error)
{
    *opened = (control_opened_gate_list){0};
    sql *db = journal_read(self->options.journal);
    gate_rows waiting = with_output(run_store_event_gates(db, event, arena), payload.ptr ? payload : OA_STR(""));
    return journal_end(db, error) && open_gates(self, waiting, arena, opened, error);
}

/* Also true when the clock was set back, which would otherwise hold everything up. */
static bool has_passed(int64_t period, int64_t since, int64_t now)
{
    return now - since >= period || now < since;
}

static bool rest(runs *self, int64_t period, int64_t since)
{
    wall_clock *clock = self->options.clock;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping && !has_passed(period, since, clock_now(clock)))
        clock_wait_until(clock, &self->changed, &self->lock, since + period);
    pthread_mutex_unlock(&self->lock);
    return !self->stopping;
}

typedef bool sweep_function(runs *self, oa_arena *arena, control_opened_gate_list *opened, oa_error *error);

static void sweep_every(runs *self, int64_t period, sweep_function *sweep)
{
    int64_t began;
    do {
        began = clock_now(self->options.clock);
        oa_arena arena = {0};
        control_opened_gate_list opened = {0};
        oa_error error;
        if (!sweep(self, &arena, &opened, &error))
            log_error("the sweep failed: %s", error.message);
        oa_arena_free(&arena);
    } while (rest(self, period, began));
}

void *time_sweeper_main(void *context)
{
    sweep_every(context, TIME_PERIOD, sweep_times);
    return NULL;
}

void *value_sweeper_main(void *context)
{
    sweep_every(context, VALUE_PERIOD, sweep_values);
    return NULL;
}
