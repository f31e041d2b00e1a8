/* Running a child to its end: feeding it, collecting what it writes, and giving up on it. */
#include "engine/base/clock.h"
#include "engine/base/process.h"
#include "oa/buf.h"

#include <limits.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CANCEL_CHECK_MS 25

typedef struct run {
    const process_job *job;
    process *child;
    oa_str unsent;
    oa_buf out;
    oa_buf out_end;
    size_t out_size;
    oa_buf err;
    size_t limit;
    bool truncated;
} run;

typedef enum run_end {
    RUN_EXITED,
    RUN_TIMED_OUT,
    RUN_CANCELLED,
} run_end;

static void finish_with(int *fd)
{
    close(*fd);
    *fd = -1;
}

static void feed(run *self)
{
    oa_str piece = oa_str_slice(self->unsent, 0, PIPE_BUF);
    self->unsent = oa_str_slice(self->unsent, piece.len, self->unsent.len);
    oa_error ignored; /* a program need not read its input */
    if (!process_send(self->child->in, piece, 0, &ignored) || self->unsent.len == 0)
        finish_with(&self->child->in);
}

/* Lets the buffer grow to twice the limit, so that no byte is moved more than once. */
static void keep_end(run *self, oa_str chunk)
{
    oa_buf *end = &self->out_end;
    size_t limit = self->job->end_limit;
    self->out_size += chunk.len;
    oa_buf_add(end, chunk);
    if (end->len > 2 * limit) {
        memmove(end->data, end->data + end->len - limit, limit);
        end->len = limit;
    }
}

/* Reads once, and returns how much. */
static size_t collect(run *self, int *fd, oa_buf *kept)
{
    char chunk[1 << 14];
    ssize_t count = read(*fd, chunk, sizeof chunk);
    if (count <= 0) {
        finish_with(fd);
        return 0;
    }
    if (kept == &self->out)
        keep_end(self, (oa_str){chunk, (size_t)count});
    size_t room = self->limit - kept->len;
    self->truncated |= (size_t)count > room;
    oa_buf_add_bytes(kept, chunk, (size_t)count < room ? (size_t)count : room);
    return (size_t)count;
}

/* Takes what is in the pipe now. Its end may never come, if a daemon has left the process group with it. */
static void collect_rest(run *self, int *fd, oa_buf *kept)
{
    int waiting = 0;
    if (*fd >= 0)
        ioctl(*fd, FIONREAD, &waiting);
    while (waiting > 0 && *fd >= 0)
        waiting -= (int)collect(self, fd, kept);
}

/* Moves what is ready. False once the child has ended. */
static bool pump(run *self)
{
    process *child = self->child;
    struct pollfd fds[] = {
        {.fd = child->in, .events = POLLOUT},
        {.fd = child->out, .events = POLLIN},
        {.fd = child->err, .events = POLLIN},
        {.fd = child->ended, .events = POLLIN},
    };
    if (poll(fds, OA_COUNT(fds), CANCEL_CHECK_MS) <= 0)
        return true;
    if (fds[0].revents)
        feed(self);
    if (fds[1].revents)
        collect(self, &child->out, &self->out);
    if (fds[2].revents)
        collect(self, &child->err, &self->err);
    return !fds[3].revents;
}

static run_end supervise(run *self)
{
    const process_job *job = self->job;
    for (int64_t start = clock_steady(); pump(self);) {
        if (job->is_cancelled && job->is_cancelled(job->context))
            return RUN_CANCELLED;
        if (job->timeout_ms > 0 && clock_steady() - start >= job->timeout_ms)
            return RUN_TIMED_OUT;
    }
    return RUN_EXITED;
}

bool process_run(const process_job *job, oa_arena *arena, process_result *result, oa_error *error)
{
    process_streams streams = {
        .in = job->input.len > 0 ? PROCESS_PIPE : PROCESS_NULL,
        .out = PROCESS_PIPE,
        .err = job->merge_output ? PROCESS_MERGE : PROCESS_PIPE,
    };
    run self = {
        .job = job,
        .child = process_start(&job->command, streams, error),
        .unsent = job->input,
        .out.arena = arena,
        .out_end.arena = arena,
        .err.arena = arena,
        .limit = job->output_limit ? job->output_limit : PROCESS_DEFAULT_OUTPUT_LIMIT,
    };
    if (!self.child)
        return false;

    run_end end = supervise(&self);
    collect_rest(&self, &self.child->out, &self.out);
    collect_rest(&self, &self.child->err, &self.err);
    oa_str last = oa_buf_str(&self.out_end);
    *result = (process_result){
        .exit = process_stop(self.child, 0),
        .out = oa_buf_str(&self.out),
        .out_end = oa_str_slice(last, last.len > job->end_limit ? last.len - job->end_limit : 0, last.len),
        .out_size = self.out_size,
        .err = oa_buf_str(&self.err),
        .truncated = self.truncated,
        .timed_out = end == RUN_TIMED_OUT,
    };
    return end != RUN_CANCELLED || oa_fail(error, OA_ERROR_CANCELLED, "%s was cancelled", job->command.argv[0]);
}
