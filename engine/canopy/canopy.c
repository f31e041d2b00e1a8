#include "engine/canopy/canopy.h"

#include "engine/base/log.h"
#include "engine/canopy/instances.h"
#include "engine/canopy/jail.h"
#include "engine/canopy/leg.h"
#include "engine/canopy/settle.h"
#include "engine/canopy/store.h"

#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_WALL_CLOCK_SECS 1800
#define DEFAULT_MAX_TURNS 12
#define MAX_WALL_CLOCK_SECS (30 * 24 * 3600)
#define MAX_GOAL 100000 /* the kernel takes no argument past 128 KiB */
#define TOKEN_SLACK_SECS 60
#define KILL_GLANCE_MICROSECONDS 10000

struct canopy {
    canopy_parts parts;
    oa_arena arena;
    pthread_mutex_t placing; /* from the ladder to the spawn, so that two tasks cannot both take the last place */
    pthread_mutex_t lock;    /* guards the legs */
    struct {
        OA_LIST_OF(leg *);
    } legs;
};

static bool read_tasks(const canopy *self, bool only_running, oa_arena *arena, canopy_tasks *tasks, oa_error *error)
{
    sql *db = journal_read(self->parts.journal);
    *tasks = canopy_store_list(db, only_running, arena);
    return journal_end(db, error);
}

static bool give_up_task(const canopy *self, canopy_task *task, canopy_outcome outcome, const char *reason,
                         oa_error *error)
{
    proxy_limit exhausted;
    task->outcome = outcome;
    task->reason = oa_cstr(reason);
    settle_close_account(&self->parts, task, &exhausted);
    return settle_task(&self->parts, task, (oa_opt_int){0}, error);
}

static bool settle_orphans(const canopy *self, oa_error *error)
{
    oa_arena arena = {0};
    canopy_tasks orphans;
    bool settled = read_tasks(self, true, &arena, &orphans, error);
    for (size_t i = 0; settled && i < orphans.count; i++)
        settled = give_up_task(self, &orphans.items[i], CANOPY_OUTCOME_HOST_CRASHED, "the Host died", error);
    oa_arena_free(&arena);
    return settled;
}

static bool settle_late(void *context, oa_str id, oa_str reason, oa_arena *arena, oa_error *error)
{
    const canopy *self = context;
    canopy_task task;
    sql *db = journal_read(self->parts.journal);
    canopy_store_get(db, id, arena, &task);
    return journal_end(db, error) && give_up_task(self, &task, CANOPY_OUTCOME_FAILED, reason.ptr, error);
}

canopy *canopy_open(const canopy_parts *parts, oa_error *error)
{
    canopy *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (canopy){.parts = *parts, .placing = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};
    self->parts.unsettled = arrears_new(settle_late, self);
    if (canopy_store_migrate(parts->journal, error) && settle_orphans(self, error))
        return self;
    canopy_close(self);
    return NULL;
}

void canopy_close(canopy *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->legs.count; i++)
        leg_end(self->legs.items[i], CANOPY_OUTCOME_HOST_STOPPED);
    for (size_t i = 0; i < self->legs.count; i++)
        leg_free(self->legs.items[i]);
    arrears_free(self->parts.unsettled);
    oa_arena_free(&self->arena);
    free(self);
}

bool canopy_plan(canopy *self, const host_canopy_plan_request *request, oa_arena *arena, verdict *result,
                 oa_error *error)
{
    return ladder_climb(&self->parts, request, arena, result, error);
}

static bool draft_task(const canopy *self, const host_canopy_run_request *request, oa_arena *arena, canopy_task *task,
                       oa_error *error)
{
    *task = (canopy_task){
        .instance = request->instance,
        .goal = request->goal,
        .disposition = CANOPY_DISPOSITION_RUNNING,
        .wall_clock_secs = request->wall_clock_secs.set ? request->wall_clock_secs.value : DEFAULT_WALL_CLOCK_SECS,
        .max_turns = request->max_turns.set ? request->max_turns.value : DEFAULT_MAX_TURNS,
    };
    if (oa_str_trim(task->goal).len == 0)
        return oa_fail(error, OA_ERROR_INVALID, "the goal is empty");
    if (task->goal.len > MAX_GOAL || oa_str_has_nul(task->goal))
        return oa_fail(error, OA_ERROR_INVALID, "a goal has at most %d bytes, and no NUL", MAX_GOAL);
    if (task->wall_clock_secs < 1 || task->wall_clock_secs > MAX_WALL_CLOCK_SECS)
        return oa_fail(error, OA_ERROR_INVALID, "wall_clock_secs must be from 1 to %d", MAX_WALL_CLOCK_SECS);
    if (task->max_turns < 1)
        return oa_fail(error, OA_ERROR_INVALID, "max_turns must be at least 1");
    task->cwd = oa_cstr(jail_find_folder(&self->parts, request->cwd, arena, error));
    return task->cwd.ptr != NULL;
}

/* The token ends with the Host, and soon after the task's time, whatever becomes of the pump. */
static bool open_account(const canopy *self, const verdict *admitted, canopy_task *task, oa_arena *arena,
                         proxy_minted_token *token, oa_error *error)
{
    sql *db = journal_write(self->parts.journal);
    task->task = journal_next_id(db, CANOPY_TASK_LETTER, arena);
    proxy_terms terms = instance_terms(&admitted->instance);
    terms.label = terms.session_key = task->task;
    terms.budget_nanousd = oa_some_int(task->budget_nanousd);
    terms.max_turns = oa_some_int(task->max_turns);
    terms.lifetime_secs = oa_some_int(task->wall_clock_secs + TOKEN_SLACK_SECS);
    terms.holder_pid = oa_some_int(getpid());
    if (!journal_end(db, error) || !proxy_link_mint(&admitted->proxy, &terms, arena, token, error))
        return false;
    task->account = token->id;
    return true;
}

static bool journal_start(const canopy *self, canopy_task *task, oa_arena *arena, oa_error *error)
{
    int64_t now = task->started_ms = clock_now(self->parts.clock);
    const host_turn_event start = {.which = HOST_TURN_EVENT_IS_START,
                                   .start = {.task_id = task->task, .agent = canopy_harness_id_name(task->harness)}};
    const canopy_event events[] = {
        {.type = CANOPY_EVENT_TYPE_TASK_STARTED, .ts_ms = now, .instance = task->instance, .goal = task->goal},
        {.type = CANOPY_EVENT_TYPE_LEG_EVENT, .ts_ms = now, .event = host_turn_event_to_json(&start, arena)},
    };
    sql *db = journal_write(self->parts.journal);
    canopy_store_put(db, task);
    for (size_t i = 0; i < OA_COUNT(events); i++)
        canopy_store_append(db, task->task, events[i]);
    return journal_end(db, error);
}

/* With the lock. It frees the legs that have settled. */
static void keep_leg(canopy *self, leg *newest)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->legs.count; i++) {
        if (leg_is_settled(self->legs.items[i]))
            leg_free(self->legs.items[i]);
        else
            self->legs.items[kept++] = self->legs.items[i];
    }
    self->legs.count = kept;
    OA_APPEND(&self->arena, &self->legs, newest);
}

/* Under the lock, so that whoever finds the record running finds its leg too. */
static bool start_leg(canopy *self, canopy_task *task, const leg_plan *plan, oa_arena *arena, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    leg *started = journal_start(self, task, arena, error) ? leg_start(&self->parts, plan, error) : NULL;
    if (started)
        keep_leg(self, started);
    pthread_mutex_unlock(&self->lock);
    return started != NULL;
}

static bool spawn(canopy *self, const verdict *admitted, canopy_task *task, oa_arena *arena, oa_error *error)
{
    task->harness = admitted->instance.harness;
    task->rack_id = admitted->instance.rack_id;
    task->budget_nanousd = admitted->budget_nanousd;
    proxy_minted_token token;
    if (!open_account(self, admitted, task, arena, &token, error))
        return false;
    leg_plan plan = {.task = task,
                     .token = token.token,
                     .tunnel_port = admitted->instance.network.value ? 0 : (int)admitted->proxy.address.port};
    if (jail_command(&self->parts, admitted, task, &token, arena, &plan.command, error) &&
        start_leg(self, task, &plan, arena, error))
        return true;
    oa_error unsettled;
    proxy_limit exhausted;
    if (task->started_ms == 0)
        settle_close_account(&self->parts, task, &exhausted);
    else if (!give_up_task(self, task, CANOPY_OUTCOME_FAILED, error->message, &unsettled))
        log_error("cannot settle %s: %s", task->task.ptr, unsettled.message);
    return false;
}

bool canopy_run(canopy *self, const host_canopy_run_request *request, oa_arena *arena, verdict *result, oa_str *id,
                oa_error *error)
{
    const host_canopy_plan_request placement = {.instance = request->instance,
                                                .budget_usd = request->budget_usd,
                                                .budget_nanousd = request->budget_nanousd,
                                                .port = request->port};
    canopy_task task;
    if (!draft_task(self, request, arena, &task, error))
        return false;
    pthread_mutex_lock(&self->placing);
    bool decided = ladder_climb(&self->parts, &placement, arena, result, error);
    if (decided && !result->refusal && !spawn(self, result, &task, arena, error))
        decided = oa_fail(error, OA_ERROR_INTERNAL, "cannot start the leg: %s", error->message);
    pthread_mutex_unlock(&self->placing);
    *id = task.task;
    return decided;
}

bool canopy_list(canopy *self, oa_arena *arena, canopy_tasks *tasks, oa_error *error)
{
    if (!read_tasks(self, false, arena, tasks, error))
        return false;
    for (size_t i = 0; i < tasks->count; i++) {
        proxy_limit exhausted;
        if (!tasks->items[i].provisional.value)
            continue;
        if (!settle_close_account(&self->parts, &tasks->items[i], &exhausted))
            break;
        sql *db = journal_write(self->parts.journal);
        canopy_store_put(db, &tasks->items[i]);
        if (!journal_end(db, error))
            return false;
    }
    return true;
}

bool canopy_read_events(canopy *self, oa_str id, int64_t after, oa_arena *arena, canopy_replay *replay, oa_error *error)
{
    canopy_task task;
    sql *db = journal_read(self->parts.journal);
    canopy_store_get(db, id, arena, &task);
    *replay = (canopy_replay){.task = id, .events = canopy_store_events(db, id, after, arena)};
    return journal_end(db, error);
}

/* Whether the task has a leg that is yet to settle. */
static bool tell_to_end(canopy *self, oa_str id)
{
    bool is_live = false;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->legs.count; i++) {
        leg *each = self->legs.items[i];
        if (oa_str_equal(leg_task_id(each), id) && !leg_is_settled(each)) {
            leg_end(each, CANOPY_OUTCOME_OPERATOR);
            is_live = true;
        }
    }
    pthread_mutex_unlock(&self->lock);
    return is_live;
}

static bool read_task(const canopy *self, oa_str id, oa_arena *arena, canopy_task *task, oa_error *error)
{
    sql *db = journal_read(self->parts.journal);
    canopy_store_get(db, id, arena, task);
    return journal_end(db, error);
}

bool canopy_kill(canopy *self, oa_str id, oa_arena *arena, canopy_task *task, oa_error *error)
{
    if (!read_task(self, id, arena, task, error))
        return false;
    if (task->disposition != CANOPY_DISPOSITION_RUNNING)
        return oa_fail(error, OA_ERROR_CONFLICT, "%s is %s already", task->task.ptr,
                       canopy_disposition_name(task->disposition).ptr);
    while (tell_to_end(self, id))
        usleep(KILL_GLANCE_MICROSECONDS);
    return read_task(self, id, arena, task, error);
}
