#include "oa/file.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *read_and_close(int fd)
{
    oa_str content;
    oa_error error;
    lseek(fd, 0, SEEK_SET);
    assert_ok(oa_file_read_fd(fd, "a program's output", INT_MAX, test_arena(), &content, &error), error);
    close(fd);
    return content.ptr;
}

test_output test_run_argv(const char *const *argv)
{
    int out = memfd_create("out", MFD_CLOEXEC);
    int err = memfd_create("err", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);

    pid_t pid;
    int failure = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_msg(failure == 0, "cannot run %s: %s", argv[0], strerror(failure));

    int status;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    return (test_output){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = read_and_close(out),
        .err = read_and_close(err),
    };
}
