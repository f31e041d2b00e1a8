#include "engine/model/local/link.h"

#include "engine/model/backend.h"
#include "oa/http.h"

#include <poll.h>
#include <unistd.h>

#define READ_SIZE 16384
#define SEND_TIMEOUT_MS 30000
#define STOP_GRACE_MS 1000

struct worker_link {
    process *child;
    oa_lines lines;
    oa_str_list ready; /* whole lines, in `scratch` */
    size_t next;
    oa_arena scratch;
    oa_arena arena;
};

static bool keep_line(void *context, oa_str line, oa_error *error)
{
    (void)error;
    worker_link *self = context;
    OA_APPEND(&self->scratch, &self->ready, oa_str_copy(&self->scratch, line));
    return true;
}

worker_link *worker_link_start(const process_command *command, oa_error *error)
{
    process_streams streams = {.in = PROCESS_PIPE, .out = PROCESS_PIPE, .err = PROCESS_INHERIT};
    process *child = process_start(command, streams, error);
    if (!child)
        return NULL;
    oa_arena arena = {0};
    worker_link *self = OA_NEW(&arena, worker_link);
    self->arena = arena;
    self->child = child;
    self->lines = (oa_lines){.partial = {.arena = &self->arena}, .on_line = keep_line, .context = self};
    return self;
}

void worker_link_stop(worker_link *self)
{
    if (!self)
        return;
    process_stop(self->child, STOP_GRACE_MS);
    oa_arena_free(&self->scratch);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

bool worker_link_is_alive(worker_link *self)
{
    return !process_wait(self->child, 0);
}

static bool fail_stopped(oa_error *error)
{
    return oa_fail(
        error, OA_ERROR_UNAVAILABLE,
        "the model's worker crashed or was killed, perhaps for lack of memory; the next request restarts it");
}

bool worker_link_send(worker_link *self, const worker_command *command, oa_arena *arena, oa_error *error)
{
    oa_buf line = {.arena = arena};
    oa_encode(&worker_command_descriptor, command, &line);
    oa_buf_putc(&line, '\n');
    return process_send(self->child->in, oa_buf_str(&line), SEND_TIMEOUT_MS, error) || fail_stopped(error);
}

/* Waits for one slice at most. */
static bool read_lines(worker_link *self, oa_error *error)
{
    oa_arena_reset(&self->scratch);
    self->ready = (oa_str_list){0};
    self->next = 0;
    if (poll(&(struct pollfd){.fd = self->child->out, .events = POLLIN}, 1, WAIT_SLICE_MS) <= 0)
        return true;
    char bytes[READ_SIZE];
    ssize_t count = read(self->child->out, bytes, sizeof bytes);
    return (count > 0 && oa_lines_feed(&self->lines, (oa_str){bytes, (size_t)count}, error)) || fail_stopped(error);
}

bool worker_link_receive(worker_link *self, cancellation cancel, oa_arena *arena, worker_event *event, oa_error *error)
{
    while (!cancellation_requested(cancel)) {
        if (self->next < self->ready.count)
            return worker_event_decode(self->ready.items[self->next++], arena, event, error) ||
                   oa_fail(error, OA_ERROR_UNAVAILABLE, "the model's worker is of another build than the Host: %s",
                           error->message);
        if (!read_lines(self, error))
            return false;
    }
    return fail_cancelled(error);
}
