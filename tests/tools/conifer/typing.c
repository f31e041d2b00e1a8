#include "tests/tools/conifer/typing.h"

#include <pty.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *output_of(test_output output)
{
    ck_assert_msg(output.status == 0, "exit status %d: %.1500s", output.status, output.err);
    return output.out;
}

const char *failure_of(test_output output)
{
    ck_assert_msg(output.status == 1, "exit status %d: %.1500s", output.status, output.err);
    return output.err;
}

terminal terminal_start_argv(const char *const *argv)
{
    terminal self = {.screen.arena = test_arena()};
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    self.pid = forkpty(&self.fd, NULL, NULL, NULL);
    if (self.pid == 0) {
        execv(argv[0], (char *const *)argv);
        _exit(127);
    }
    ck_assert_int_gt(self.pid, 0);
    return self;
}

static bool read_more(terminal *self)
{
    char bytes[1024];
    ssize_t count = read(self->fd, bytes, sizeof bytes);
    oa_buf_add_bytes(&self->screen, bytes, count > 0 ? (size_t)count : 0);
    return count > 0;
}

void terminal_await(terminal *self, const char *text)
{
    const char *found;
    while (!(found = strstr(oa_buf_str(&self->screen).ptr + self->seen, text)))
        ck_assert_msg(read_more(self), "\"%s\" never came after: %.1500s", text, self->screen.data);
    self->seen = (size_t)(found - self->screen.data) + strlen(text);
}

void terminal_type(terminal *self, const char *keys)
{
    ck_assert_int_eq(write(self->fd, keys, strlen(keys)), (ssize_t)strlen(keys));
}

int terminal_finish(terminal *self)
{
    int status;
    while (read_more(self))
        continue;
    ck_assert_int_eq(waitpid(self->pid, &status, 0), self->pid);
    close(self->fd);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
