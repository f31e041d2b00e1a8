#include "engine/model/local/exchange.h"

/* A worker looks for a cancellation between the steps of its graph. One that takes longer than this is replaced. */
#define CANCEL_GRACE_MS 3000

static const oa_error_kind error_kinds[] = {
    [WORKER_FAILED_REASON_INVALID] = OA_ERROR_INVALID,
    [WORKER_FAILED_REASON_TOO_LONG] = OA_ERROR_TOO_LARGE,
    [WORKER_FAILED_REASON_CANCELLED] = OA_ERROR_CANCELLED,
    [WORKER_FAILED_REASON_BROKEN] = OA_ERROR_UNAVAILABLE,
};

static bool is_last(const worker_event *event)
{
    return event->which != WORKER_EVENT_IS_ACCEPTED && event->which != WORKER_EVENT_IS_TEXT;
}

static bool has_passed(void *deadline_ms)
{
    return stopwatch_ms() >= *(double *)deadline_ms;
}

/* Reads to the end of the command, so that the next one finds the link clear. */
static exchange_outcome call_off(worker_link *link, oa_arena *arena, worker_event *event)
{
    oa_error ignored;
    double deadline_ms = stopwatch_ms() + CANCEL_GRACE_MS;
    bool working = worker_link_send(link, &(worker_command){.which = WORKER_COMMAND_IS_CANCEL}, arena, &ignored);
    while (working && !is_last(event))
        working = worker_link_receive(link, (cancellation){has_passed, &deadline_ms}, arena, event, &ignored);
    return working && event->which != WORKER_EVENT_IS_FAULTED ? EXCHANGE_FAILED : EXCHANGE_BROKEN;
}

exchange_outcome exchange_run(worker_link *link, const worker_question *question, oa_arena *arena, worker_event *answer,
                              oa_error *error)
{
    if (!worker_link_send(link, question->command, arena, error))
        return EXCHANGE_UNHEARD;
    *answer = (worker_event){.which = WORKER_EVENT_IS_ACCEPTED};
    for (exchange_outcome if_lost = EXCHANGE_UNHEARD; !is_last(answer); if_lost = EXCHANGE_BROKEN) {
        if (!worker_link_receive(link, question->cancel, arena, answer, error))
            return error->kind == OA_ERROR_CANCELLED ? call_off(link, arena, answer) : if_lost;
        if (answer->which == WORKER_EVENT_IS_TEXT && question->on_text)
            question->on_text(question->context, answer->text.delta);
    }
    if (answer->which == WORKER_EVENT_IS_FAULTED) {
        oa_error_set(error, OA_ERROR_UNAVAILABLE, "%s; the model restarts without it", answer->faulted.message.ptr);
        return EXCHANGE_BROKEN;
    }
    if (answer->which != WORKER_EVENT_IS_FAILED)
        return EXCHANGE_REPLIED;
    oa_error_set(error, error_kinds[answer->failed.reason], "%.*s", OA_STR_ARG(answer->failed.message));
    return EXCHANGE_FAILED;
}
