#include "engine/canopy/leg.h"

#include "engine/base/log.h"
#include "engine/base/timestamp.h"
#include "engine/canopy/output.h"
#include "engine/canopy/settle.h"
#include "engine/canopy/store.h"
#include "engine/canopy/tunnel.h"
#include "engine/proxy/money.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define GLANCE_MS 50
#define ACCOUNT_MS 500
#define LAST_WORDS_MS (2 * MS_PER_SECOND)

struct leg {
    oa_arena arena; /* the pump's, once it runs */
    const canopy_parts *parts;
    canopy_task task;
    process *child;
    tunnel *tunnel;
    leg_output output;
    oa_error fault; /* for which the pump ended it as failed */
    pthread_t pump;
    _Atomic canopy_outcome ended_for;
    _Atomic bool is_settled;
};

oa_str leg_task_id(const leg *self)
{
    return self->task.task;
}

void leg_end(leg *self, canopy_outcome why)
{
    canopy_outcome none = 0;
    atomic_compare_exchange_strong(&self->ended_for, &none, why);
}

bool leg_is_settled(const leg *self)
{
    return self->is_settled;
}

/* Stops watching a pipe at its end. */
static void read_pipe(leg *self, struct pollfd *watched)
{
    char buffer[65536];
    ssize_t count = TEMP_FAILURE_RETRY(read(watched->fd, buffer, sizeof buffer));
    oa_str bytes = {buffer, count > 0 ? (size_t)count : 0};
    if (watched->fd == self->child->err)
        leg_output_add_errors(&self->output, bytes);
    else if (!self->fault.kind && !leg_output_add(&self->output, bytes, &self->fault))
        leg_end(self, CANOPY_OUTCOME_FAILED);
    if (count <= 0)
        watched->fd = -1;
}

static canopy_outcome outcome_of_limit(proxy_limit limit)
{
    return limit == PROXY_LIMIT_BUDGET ? CANOPY_OUTCOME_BUDGET : CANOPY_OUTCOME_TURNS;
}

/* The proxy has stopped the spending by now. This stops an agent that would keep on trying. */
static void follow_account(leg *self)
{
    canopy_task before = self->task;
    proxy_limit exhausted;
    oa_error error;
    if (!settle_read_account(self->parts, &self->task, &exhausted))
        return;
    if (exhausted)
        leg_end(self, outcome_of_limit(exhausted));
    if (self->task.turns == before.turns && self->task.cost_nanousd == before.cost_nanousd)
        return;
    sql *db = journal_write(self->parts->journal);
    canopy_store_put(db, &self->task);
    if (!journal_end(db, &error))
        log_error("%s", error.message);
}

/* The pipes close once the last process in the sandbox is gone. */
static void follow(leg *self)
{
    struct pollfd pipes[] = {{.fd = self->child->out, .events = POLLIN}, {.fd = self->child->err, .events = POLLIN}};
    int64_t deadline = self->task.started_ms + self->task.wall_clock_secs * MS_PER_SECOND;
    int64_t ask_at = clock_steady() + ACCOUNT_MS, leave_at = 0;
    while (!leave_at || ((pipes[0].fd >= 0 || pipes[1].fd >= 0) && clock_steady() < leave_at)) {
        if (poll(pipes, OA_COUNT(pipes), GLANCE_MS) > 0)
            for (size_t i = 0; i < OA_COUNT(pipes); i++)
                if (pipes[i].revents)
                    read_pipe(self, &pipes[i]);
        if (!leave_at && process_wait(self->child, 0))
            leave_at = clock_steady() + LAST_WORDS_MS;
        if (leave_at)
            continue;
        if (clock_now(self->parts->clock) >= deadline)
            leg_end(self, CANOPY_OUTCOME_WALL_CLOCK);
        if (!self->ended_for && clock_steady() >= ask_at) {
            follow_account(self);
            ask_at = clock_steady() + ACCOUNT_MS;
        }
        if (self->ended_for)
            process_signal(self->child, SIGKILL);
    }
}

static oa_str explain_failure(leg *self, process_exit exit)
{
    if (self->fault.kind)
        return oa_str_format(&self->arena, "the leg was ended: %s", self->fault.message);
    if (self->output.reader.failure.len > 0)
        return self->output.reader.failure;
    oa_str errors = leg_output_errors(&self->output, &self->arena);
    return oa_str_format(&self->arena, "%s exited with %d%s%s%s", harness_of(self->task.harness)->program, exit.status,
                         self->output.reader.answer.ptr ? "" : " and no answer", errors.len > 0 ? ": " : "",
                         errors.ptr);
}

static oa_str explain(leg *self, process_exit exit)
{
    const canopy_task *task = &self->task;
    oa_arena *arena = &self->arena;
    switch (task->outcome) {
    case CANOPY_OUTCOME_BUDGET:
        return oa_str_format(
            arena, "its next call could cost more than the %s that is left of its budget of %s",
            money_spell(task->cost_nanousd < task->budget_nanousd ? task->budget_nanousd - task->cost_nanousd : 0,
                        arena)
                .ptr,
            money_spell(task->budget_nanousd, arena).ptr);
    case CANOPY_OUTCOME_TURNS:
        return oa_str_format(arena, "it used its %" PRId64 " turns", task->max_turns);
    case CANOPY_OUTCOME_WALL_CLOCK:
        return oa_str_format(arena, "it used its %s",
                             duration_format(task->wall_clock_secs * MS_PER_SECOND, arena).ptr);
    case CANOPY_OUTCOME_OPERATOR:
        return OA_STR("the operator killed it");
    case CANOPY_OUTCOME_HOST_STOPPED:
        return OA_STR("the Host stopped");
    default:
        return explain_failure(self, exit);
    }
}

static void conclude(leg *self, process_exit exit)
{
    canopy_task *task = &self->task;
    const harness_reader *said = &self->output.reader;
    proxy_limit exhausted = 0;
    oa_error error;
    settle_close_account(self->parts, task, &exhausted);
    if (exit.status == 0 && said->answer.ptr && !said->failure.ptr && !self->fault.kind) {
        task->outcome = CANOPY_OUTCOME_ANSWERED;
        task->answer = said->answer;
    } else {
        leg_end(self, exhausted ? outcome_of_limit(exhausted) : CANOPY_OUTCOME_FAILED);
        task->outcome = self->ended_for;
        task->reason = explain(self, exit);
    }
    if (!settle_task(self->parts, task, oa_some_int(exit.status), &error)) {
        log_error("cannot settle %s: %s", task->task.ptr, error.message);
        arrears_add(self->parts->unsettled, task->task, error.message);
    }
}

static process_exit stop_processes(leg *self)
{
    tunnel_close(self->tunnel);
    return process_stop(self->child, 0);
}

static void *pump(void *context)
{
    leg *self = context;
    follow(self);
    conclude(self, stop_processes(self));
    self->is_settled = true;
    return NULL;
}

static void release(leg *self)
{
    leg_output_free(&self->output);
    oa_arena_free(&self->arena);
    free(self);
}

static bool launch(leg *self, const leg_plan *plan, oa_error *error)
{
    const process_streams streams = {.out = PROCESS_PIPE, .err = PROCESS_PIPE, .channel = plan->tunnel_port != 0};
    self->child = process_start(&plan->command, streams, error);
    if (!self->child)
        return false;
    if (plan->tunnel_port != 0) {
        self->tunnel = tunnel_open(self->child->channel, plan->tunnel_port, error);
        if (!self->tunnel)
            return false;
    }
    errno = pthread_create(&self->pump, NULL, pump, self);
    return errno == 0 || oa_fail_errno(error, "cannot start a thread");
}

leg *leg_start(const canopy_parts *parts, const leg_plan *plan, oa_error *error)
{
    leg *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->parts = parts;
    leg_output_init(&self->output, parts, &self->task, oa_str_copy(&self->arena, plan->token));
    if (canopy_task_decode(canopy_task_encode(plan->task, &self->arena), &self->arena, &self->task, error) &&
        launch(self, plan, error))
        return self;
    error->violations = (oa_violation_list){0}; /* they lie in the arena */
    stop_processes(self);
    release(self);
    return NULL;
}

void leg_free(leg *self)
{
    pthread_join(self->pump, NULL);
    release(self);
}
