/* Tasks: single turns, each a session with a record in the journal. Any thread may call. */
#ifndef ENGINE_AGENT_TASKS_H
#define ENGINE_AGENT_TASKS_H

#include "engine/agent/turn.h"
#include "engine/sessions/sessions.h"

/* All of it outlives the module. */
typedef struct tasks_parts {
    turn_parts turn;
    journal *journal;
    sessions *sessions;
    wall_clock *clock;
} tasks_parts;

typedef struct tasks tasks;

tasks *tasks_open(const tasks_parts *parts, oa_error *error);
void tasks_close(tasks *self);

typedef struct task {
    oa_str id;
    oa_str text;
    turn_brief brief;
} task;

/* Checks the request and journals the task, which the caller must then run. A refusal leaves no trace. */
bool tasks_accept(tasks *self, const host_task_request *request, oa_arena *arena, task *accepted, oa_error *error);

/* Sends every event from `start` to `answer` or `aborted`. The last is sent once the task's end is on the disk. */
void tasks_run(tasks *self, const task *accepted, const turn_listener *listener, oa_arena *arena);

/* The task's session, with a tasks_detail among its extra members. */
bool tasks_describe(tasks *self, oa_str id, oa_arena *arena, host_session *detail, oa_error *error);

#endif
