/*
 * Starting and stopping children.
 *
 * The kernel sends a child its parent-death signal when the thread that forked it ends, not the process. So each child
 * is forked by a thread of its own, its keeper, which lives as long as the child does.
 */
#include "engine/base/process.h"

#include "engine/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* In the child: 0 to 2, the channel, and a pipe that reports a failure to start. */
enum {
    REPORT_FD = PROCESS_CHANNEL_FD + 1,
    CHILD_FD_COUNT,
};

typedef struct kept_process {
    process process;
    pthread_t keeper;
    sem_t forked;                   /* the keeper has set the pid */
    const process_command *command; /* until it has started */
    int child_ends[CHILD_FD_COUNT]; /* by the number that each gets in the child, or -1 */
    int report;
    bool has_own_group;
} kept_process;

typedef struct start_failure {
    int cause; /* an errno */
    bool in_chdir;
} start_failure;

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* In the child, where only async-signal-safe calls are allowed. */

static _Noreturn void give_up(int report, bool in_chdir)
{
    start_failure failure = {.cause = errno, .in_chdir = in_chdir};
    _exit(write(report, &failure, sizeof failure) < 0 ? 126 : 127);
}

static void reset_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Moves all ends out of the way first, because one may sit on another's number. */
static void arrange_descriptors(int *ends)
{
    int report = ends[REPORT_FD];
    for (int fd = 0; fd < CHILD_FD_COUNT; fd++)
        if (ends[fd] >= 0 && (ends[fd] = fcntl(ends[fd], F_DUPFD, CHILD_FD_COUNT)) < 0)
            give_up(report, false);
    for (int fd = 0; fd < CHILD_FD_COUNT; fd++) {
        if (ends[fd] < 0)
            close(fd);
        else
            dup3(ends[fd], fd, fd == REPORT_FD ? O_CLOEXEC : 0);
    }
    closefrom(CHILD_FD_COUNT);
}

static _Noreturn void become_program(kept_process *self, pid_t host)
{
    const process_command *command = self->command;
    if (self->has_own_group)
        setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != host)
        _exit(127);
    arrange_descriptors(self->child_ends);
    reset_signals();
    if (command->cwd && chdir(command->cwd) != 0)
        give_up(REPORT_FD, true);
    execvpe(command->argv[0], (char *const *)command->argv, command->env ? (char *const *)command->env : environ);
    give_up(REPORT_FD, false);
}

/* In the Host. */

static void close_child_ends(kept_process *self)
{
    for (int fd = 0; fd < CHILD_FD_COUNT; fd++)
        close_fd(&self->child_ends[fd]);
}

/* The child is left unreaped, so that its id is nobody else's until process_stop(). */
static void *keep(void *argument)
{
    kept_process *self = argument;
    pid_t host = getpid(), pid = fork();
    if (pid == 0)
        become_program(self, host);
    if (pid < 0 && write(self->child_ends[REPORT_FD], &(start_failure){.cause = errno}, sizeof(start_failure)) < 0)
        abort();
    self->process.pid = pid;
    close_child_ends(self);
    sem_post(&self->forked);

    if (pid > 0) {
        waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
        process_signal(&self->process, SIGKILL);
    }
    eventfd_write(self->process.ended, 1);
    return NULL;
}

/* With every signal blocked, so that none of the Host's handlers runs in the keeper or the new child. */
static bool start_keeper(kept_process *self)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    sem_init(&self->forked, 0, 0);
    int cause = pthread_create(&self->keeper, NULL, keep, self);
    if (cause == 0)
        TEMP_FAILURE_RETRY(sem_wait(&self->forked));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return cause == 0;
}

static bool open_pipe(int *read_end, int *write_end)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *read_end = ends[0];
    *write_end = ends[1];
    return true;
}

static bool open_stream(kept_process *self, int fd, process_stream stream, int *host_end)
{
    int *child_end = &self->child_ends[fd];
    if (stream == PROCESS_PIPE)
        return fd == STDIN_FILENO ? open_pipe(child_end, host_end) : open_pipe(host_end, child_end);
    if (stream == PROCESS_NULL)
        *child_end = open("/dev/null", O_RDWR | O_CLOEXEC);
    else
        *child_end = fcntl(stream == PROCESS_MERGE ? self->child_ends[STDOUT_FILENO] : fd, F_DUPFD_CLOEXEC, 0);
    return *child_end >= 0;
}

static bool open_channel(kept_process *self)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    self->process.channel = ends[0];
    self->child_ends[PROCESS_CHANNEL_FD] = ends[1];
    return true;
}

static bool open_descriptors(kept_process *self, process_streams streams)
{
    process *child = &self->process;
    child->ended = eventfd(0, EFD_CLOEXEC);
    return child->ended >= 0 && open_stream(self, STDIN_FILENO, streams.in, &child->in) &&
           open_stream(self, STDOUT_FILENO, streams.out, &child->out) &&
           open_stream(self, STDERR_FILENO, streams.err, &child->err) && (!streams.channel || open_channel(self)) &&
           open_pipe(&self->report, &self->child_ends[REPORT_FD]);
}

static void release(kept_process *self)
{
    process *child = &self->process;
    int *fds[] = {&child->in, &child->out, &child->err, &child->channel, &child->ended, &self->report};
    for (size_t i = 0; i < OA_COUNT(fds); i++)
        close_fd(fds[i]);
    close_child_ends(self);
    free(self);
}

/* The report closes empty once the program runs and the keeper has noted its id. */
static bool await_start(kept_process *self, oa_error *error)
{
    start_failure failure;
    bool failed = TEMP_FAILURE_RETRY(read(self->report, &failure, sizeof failure)) == sizeof failure;
    close_fd(&self->report);
    if (!failed)
        return true;
    process_wait(&self->process, -1);
    errno = failure.cause;
    if (failure.in_chdir)
        return oa_fail_errno(error, "cannot run %s in %s", self->command->argv[0], self->command->cwd);
    return oa_fail_errno(error, "cannot run %s", self->command->argv[0]);
}

process *process_start(const process_command *command, process_streams streams, oa_error *error)
{
    kept_process *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (kept_process){
        .process = {.in = -1, .out = -1, .err = -1, .channel = -1, .ended = -1},
        .command = command,
        .child_ends = {-1, -1, -1, -1, -1},
        .report = -1,
        .has_own_group = !streams.terminal,
    };
    if (!open_descriptors(self, streams) || !start_keeper(self)) {
        oa_error_set_errno(error, "cannot run %s", command->argv[0]);
        release(self);
        return NULL;
    }
    if (!await_start(self, error)) {
        process_stop(&self->process, 0);
        return NULL;
    }
    return &self->process;
}

static bool await_ready(int fd, short events, int64_t timeout_ms)
{
    int64_t start = clock_steady();
    for (;;) {
        int64_t left = timeout_ms - (clock_steady() - start);
        int slice = timeout_ms < 0 || left > INT_MAX ? INT_MAX : left > 0 ? (int)left : 0;
        if (poll(&(struct pollfd){.fd = fd, .events = events}, 1, slice) > 0)
            return true;
        if (slice == 0)
            return false;
    }
}

/* A library must not depend on its program ignoring SIGPIPE, so this blocks the signal and takes it back. */
static ssize_t write_without_sigpipe(int fd, oa_str bytes)
{
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.ptr, bytes.len));
    if (count < 0)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return count;
}

/* A descriptor that polls as writable takes PIPE_BUF bytes without blocking. */
bool process_send(int fd, oa_str bytes, int64_t timeout_ms, oa_error *error)
{
    while (bytes.len > 0) {
        if (fd >= 0 && !await_ready(fd, POLLOUT, timeout_ms))
            return oa_fail(error, OA_ERROR_UNAVAILABLE, "the program is not reading its input");
        ssize_t count = write_without_sigpipe(fd, oa_str_slice(bytes, 0, PIPE_BUF));
        if (count < 0)
            return oa_fail(error, OA_ERROR_UNAVAILABLE, "the program has closed its input");
        bytes = oa_str_slice(bytes, (size_t)count, bytes.len);
    }
    return true;
}

bool process_wait(process *child, int64_t timeout_ms)
{
    return await_ready(child->ended, POLLIN, timeout_ms);
}

void process_signal(process *child, int signal)
{
    if (child->pid > 0)
        kill(((kept_process *)child)->has_own_group ? -child->pid : child->pid, signal);
}

process_exit process_stop(process *child, int64_t grace_ms)
{
    if (!child)
        return (process_exit){0};
    close_fd(&child->in);
    if (grace_ms > 0) {
        process_signal(child, SIGTERM);
        process_wait(child, grace_ms);
    }
    process_signal(child, SIGKILL);

    kept_process *self = (kept_process *)child;
    pthread_join(self->keeper, NULL);
    int status = 0;
    if (child->pid > 0)
        TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    release(self);
    if (WIFSIGNALED(status))
        return (process_exit){.status = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
    return (process_exit){.status = WEXITSTATUS(status)};
}
