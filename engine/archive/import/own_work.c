#include "engine/archive/import/own_work.h"

#include "engine/agent/task_store.h"
#include "engine/archive/import/fields.h"
#include "engine/archive/import/import.h"
#include "engine/sessions/store.h"
#include "engine/workflow/run/store.h"

#define PAGE 100

static void say(transcripts_work *work, transcripts_role role, oa_str text, oa_arena *arena)
{
    if (text.len > 0)
        OA_APPEND(arena, &work->messages, (transcripts_work_message){.role = role, .text = text});
}

static void describe_task(sql *db, transcripts_work *work, oa_arena *arena)
{
    tasks_turn turn;
    if (!task_store_find(db, work->conifer_work, arena, &turn))
        return;
    say(work, TRANSCRIPTS_ROLE_USER, turn.task, arena);
    say(work, TRANSCRIPTS_ROLE_ASSISTANT, turn.answer, arena);
    say(work, TRANSCRIPTS_ROLE_SYSTEM, turn.reason, arena);
}

static void describe_run(sql *db, transcripts_work *work, oa_arena *arena)
{
    run_row run;
    runs_record record;
    if (!run_store_find(db, work->conifer_work, arena, &run) || !run_store_record(db, run.id, arena, &record))
        return;
    work->title = work->agent = run.workflow;
    work->cwd = run.root;
    oa_buf request = {.arena = arena}, steps = {.arena = arena};
    fields_add_line(&request, run.start.input);
    fields_add_values(&request, run.start.inputs);
    oa_buf_printf(&steps, "%s %s", run.workflow.ptr, runs_outcome_name(record.outcome).ptr);
    for (size_t i = 0; i < record.steps.count; i++) {
        const runs_step_record *step = &record.steps.items[i];
        oa_buf_printf(&steps, "\n%s: %s", step->id.ptr,
                      step->ok          ? "done"
                      : step->error.ptr ? step->error.ptr
                                        : "failed");
    }
    fields_add_line(&steps, record.error);
    say(work, TRANSCRIPTS_ROLE_USER, oa_buf_str(&request), arena);
    say(work, TRANSCRIPTS_ROLE_SYSTEM, oa_buf_str(&steps), arena);
    say(work, TRANSCRIPTS_ROLE_ASSISTANT, run.result, arena);
}

static transcripts_work describe(sql *db, const session_record *session, const char *root, oa_arena *arena)
{
    host_work_receipt receipt = {0};
    session_store_find_receipt(db, session->row.id, arena, &receipt);
    transcripts_work work = {
        .conifer_work = session->row.id,
        .cwd = oa_cstr(root),
        .model = receipt.route ? receipt.route->model : (oa_str){0},
        .started_at = session->started_at,
        .ended_at =
            session->row.ms.set ? session->started_at + session->row.ms.value : receipt.ended_ts * MS_PER_SECOND,
    };
    if (session->row.tokens) {
        work.input_tokens = oa_some_int(session->row.tokens->prompt);
        work.output_tokens = oa_some_int(session->row.tokens->completion);
    }
    (session->row.kind == HOST_SESSION_KIND_TASK ? describe_task : describe_run)(db, &work, arena);
    return work;
}

/* Moves `position` past those that it archives. */
static bool archive_page(archive *store, journal *history, const char *root, int64_t *position, oa_error *error)
{
    oa_arena arena = {0};
    sql *db = journal_read(history);
    session_record_list ended = session_store_list_ended(db, position, PAGE, &arena);
    transcripts_work *works = OA_NEW_ARRAY(&arena, transcripts_work, ended.count);
    for (size_t i = 0; i < ended.count; i++)
        works[i] = describe(db, &ended.items[i], root, &arena);
    bool archived =
        journal_end(db, error) && (ended.count == 0 || import_work(store, works, ended.count, *position, error));
    oa_arena_free(&arena);
    return archived;
}

bool own_work_archive(archive *store, journal *history, const char *root, oa_error *error)
{
    sql *db = archive_read(store);
    int64_t position = import_work_position(db), before;
    /* The news of an end comes from within its transaction, which a write waits for. */
    if (!archive_end(store, db, error) || !journal_end(journal_write(history), error))
        return false;
    do {
        before = position;
        if (!archive_page(store, history, root, &position, error))
            return false;
    } while (position > before && !archive_is_interrupted(store));
    return true;
}
