/* conifer-worker: llama.cpp in a process of its own, so that its crashes cost the Host one request. */
#include "engine/lab/worker/orders.h"
#include "engine/model/worker/embed.h"
#include "engine/model/worker/facts.h"
#include "engine/model/worker/generate.h"
#include "engine/model/worker/template.h"

#include <stdio.h>
#include <stdlib.h>

static worker_failed_reason reason_for(oa_error_kind kind)
{
    switch (kind) {
    case OA_ERROR_INVALID:
        return WORKER_FAILED_REASON_INVALID;
    case OA_ERROR_TOO_LARGE:
        return WORKER_FAILED_REASON_TOO_LONG;
    case OA_ERROR_CANCELLED:
        return WORKER_FAILED_REASON_CANCELLED;
    default:
        return WORKER_FAILED_REASON_BROKEN;
    }
}

static void send_failure(channel *host, const oa_error *error, oa_arena *arena)
{
    worker_failed failed = {.reason = reason_for(error->kind), .message = oa_cstr(error->message)};
    channel_send(host, &(worker_event){.which = WORKER_EVENT_IS_FAILED, .failed = failed}, arena);
}

static bool load(resident *model, channel *host, oa_arena *arena, oa_error *error)
{
    worker_command command;
    if (!channel_receive(host, arena, &command, error))
        return false;
    if (command.which != WORKER_COMMAND_IS_LOAD)
        return oa_fail(error, OA_ERROR_INVALID, "the first command must be `load`");
    if (!resident_load(model, &command.load, (cancellation){channel_is_interrupted, host}, error))
        return false;
    worker_ready ready = {.facts = facts_of(model, arena)};
    if (!command.load.embeds_only)
        ready.warning = template_warning(model);
    if (model->binder.builtins.count > 0)
        ready.tuned_kernel = model->binder.builtins.items[0]->name;
    channel_send(host, &(worker_event){.which = WORKER_EVENT_IS_READY, .ready = ready}, arena);
    return true;
}

/* Does what a command asks, and fills in the event that ends it. */
static bool answer(resident *model, const worker_command *command, channel *host, oa_arena *arena, worker_event *last,
                   oa_error *error)
{
    switch (command->which) {
    case WORKER_COMMAND_IS_CHAT:
        last->which = WORKER_EVENT_IS_DONE;
        return generate(model, &command->chat, host, arena, &last->done, error);
    case WORKER_COMMAND_IS_EMBED:
        last->which = WORKER_EVENT_IS_EMBEDDED;
        return embed(model, &command->embed, arena, &last->embedded, error);
    case WORKER_COMMAND_IS_LAB:
        last->which = WORKER_EVENT_IS_OBEYED;
        return orders_obey(model, command->lab.order, host->out, arena, &last->obeyed.result, error);
    default:
        return oa_fail(error, OA_ERROR_INVALID, "the model is loaded already");
    }
}

static void obey(resident *model, const worker_command *command, channel *host, oa_arena *arena)
{
    oa_error error;
    worker_event last = {0};
    channel_send(host, &(worker_event){.which = WORKER_EVENT_IS_ACCEPTED}, arena);
    if (answer(model, command, host, arena, &last, &error))
        channel_send(host, &last, arena);
    else
        send_failure(host, &error, arena);
}

/* A `cancel` has done its work by arriving. */
static void serve(resident *model, channel *host, oa_arena *arena, oa_error *error)
{
    for (worker_command command; channel_receive(host, arena, &command, error); oa_arena_reset(arena))
        if (command.which != WORKER_COMMAND_IS_CANCEL)
            obey(model, &command, host, arena);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        fprintf(stderr, "%s takes no arguments; `conifer serve --model FILE` starts it\n", argv[0]);
        return 2;
    }
    setenv("GGML_NO_BACKTRACE", "1", 0); /* or a crash would start a debugger */
    channel host;
    channel_open(&host);
    resident model = {0};
    oa_arena arena = {0};
    oa_error error;
    if (load(&model, &host, &arena, &error))
        serve(&model, &host, &arena, &error);
    if (error.kind != OA_ERROR_NONE)
        send_failure(&host, &error, &arena);
    resident_unload(&model);
    oa_arena_free(&arena);
    channel_close(&host);
    return error.kind == OA_ERROR_NONE ? 0 : 1;
}
