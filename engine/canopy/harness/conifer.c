/* Conifer's own agent: `conifer leg agent`, which prints TurnEvents. */
#include "engine/canopy/harness/harness.h"
#include "engine/model/model.h"

static void compose(const harness_job *job, word_list *argv, word_list *env)
{
    words_add(argv, job->program, "leg", "agent");
    words_format(argv, "--upstream=%s/v1", job->proxy_url.ptr);
    if (job->model.ptr)
        words_format(argv, "--model=%s", job->model.ptr);
    words_add(argv, "--", job->goal.ptr);
    words_format(env, MODEL_API_KEY_VARIABLE "=%s", job->token.ptr);
}

/* The agent's advice on a refused key names a variable that, in a leg, holds only the proxy's token. */
static oa_str advise_for_a_leg(oa_str reason, oa_arena *arena)
{
    const char *advice = strstr(reason.ptr, "; set " MODEL_API_KEY_VARIABLE);
    return advice
               ? oa_str_format(arena, "%.*s; check the instance's --credential", (int)(advice - reason.ptr), reason.ptr)
               : reason;
}

static void read_line(harness_reader *reader, const oa_json *line, oa_arena *arena)
{
    host_turn_event event;
    oa_error not_an_event;
    if (!host_turn_event_from_json(line, arena, &event, &not_an_event))
        return;
    if (event.which == HOST_TURN_EVENT_IS_ANSWER)
        harness_keep(reader, &reader->answer, event.answer.text);
    else if (event.which == HOST_TURN_EVENT_IS_ABORTED)
        harness_keep(reader, &reader->failure, advise_for_a_leg(event.aborted.reason, arena));
    else if (event.which != HOST_TURN_EVENT_IS_START)
        reader->on_event(reader->context, &event);
}

const harness conifer_harness = {
    .id = CANOPY_HARNESS_ID_CONIFER,
    .name = "Conifer",
    .program = "conifer",
    .dialect = CANOPY_HARNESS_DIALECT_OPENAI_CHAT,
    .compose = compose,
    .read = read_line,
};
