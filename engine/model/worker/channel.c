#include "engine/model/worker/channel.h"

#include "engine/model/waiting.h"
#include "oa/file.h"

#include <poll.h>
#include <unistd.h>

#define READ_SIZE 65536
#define LOOK_INTERVAL_MS 5

void channel_open(channel *self)
{
    *self = (channel){.out = dup(STDOUT_FILENO), .unread = {.arena = &self->arena}};
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void channel_close(channel *self)
{
    close(self->out);
    oa_arena_free(&self->arena);
}

/* The length of the first line with its line feed, or 0 at the end of the input. */
static size_t await_line(oa_buf *unread)
{
    for (size_t searched = 0;;) {
        char *space = oa_buf_reserve(unread, READ_SIZE);
        const char *end = memchr(unread->data + searched, '\n', unread->len - searched);
        if (end)
            return (size_t)(end - unread->data) + 1;
        searched = unread->len;
        ssize_t count = read(STDIN_FILENO, space, READ_SIZE);
        if (count <= 0)
            return 0;
        unread->len += (size_t)count;
    }
}

bool channel_receive(channel *self, oa_arena *arena, worker_command *command, oa_error *error)
{
    oa_buf *unread = &self->unread;
    size_t length = await_line(unread);
    if (length == 0)
        return oa_fail(error, OA_ERROR_NONE, "the input has ended");
    bool decoded = worker_command_decode((oa_str){unread->data, length}, arena, command, error);
    unread->len -= length;
    memmove(unread->data, unread->data + length, unread->len);
    self->interrupted = unread->len > 0;
    return decoded;
}

/* A write can only fail when the Host is gone, which the end of the input tells too. */
void channel_send(channel *self, const worker_event *event, oa_arena *arena)
{
    oa_buf line = {.arena = arena};
    oa_encode(&worker_event_descriptor, event, &line);
    oa_buf_putc(&line, '\n');
    (void)oa_file_write_fd(self->out, oa_buf_str(&line));
}

bool channel_is_interrupted(void *context)
{
    channel *self = context;
    double now = stopwatch_ms();
    if (!self->interrupted && now >= self->next_look_ms) {
        self->next_look_ms = now + LOOK_INTERVAL_MS;
        self->interrupted = poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
    }
    return self->interrupted;
}
