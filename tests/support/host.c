/* The Host as a child process. */
#include "tests/support/host.h"

#include "control_types.h"
#include "oa/file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAUSE_MICROSECONDS 5000
#define PAUSES_IN_A_MINUTE (60 * 1000 * 1000 / PAUSE_MICROSECONDS)

/* Check refuses a longer failure message. */
#define LOG_TAIL 3500

void test_pause(int tries, const char *condition)
{
    ck_assert_msg(tries < PAUSES_IN_A_MINUTE, "waited in vain for: %s", condition);
    usleep(PAUSE_MICROSECONDS);
}

const char *test_home_path(const char *name)
{
    return test_format("%s/%s", getenv("CONIFER_HOME"), name);
}

const char *test_host_log(const test_host *host)
{
    (void)host;
    return test_read_file(test_path("host.log"));
}

static const char *log_tail(const test_host *host)
{
    oa_str log = oa_cstr(test_host_log(host));
    const char *report = strstr(log.ptr, "ERROR: "); /* a sanitizer's says most at its start */
    return report ? test_format("%.*s", LOG_TAIL, report) : log.ptr + (log.len > LOG_TAIL ? log.len - LOG_TAIL : 0);
}

const char *test_host_operator(const test_host *host)
{
    (void)host;
    return oa_str_copy(test_arena(), oa_str_trim(oa_cstr(test_read_file(test_home_path("keys/operator"))))).ptr;
}

static char *const *command_line(const test_host *host)
{
    static const char *const start[] = {CONIFER_PROGRAM, "serve", "--port=0", "--control-port=0"};
    struct {
        OA_LIST_OF(const char *);
    } words = {0};
    for (size_t i = 0; i < OA_COUNT(start); i++)
        OA_APPEND(test_arena(), &words, start[i]);
    for (const char *const *flag = host->flags; *flag; flag++)
        OA_APPEND(test_arena(), &words, *flag);
    OA_APPEND(test_arena(), &words, NULL);
    return (char *const *)words.items;
}

/* Not posix_spawn, which cannot ask the kernel to kill the child when the test dies. */
static pid_t spawn(const test_host *host)
{
    char *const *words = command_line(host);
    int log = open(test_path("host.log"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    pid_t test = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == test && chdir(host->root) == 0 &&
            dup2(nothing, STDIN_FILENO) >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
            execv(words[0], words);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    close(log);
    close(nothing);
    return pid;
}

/* A killed Host leaves its serve.json behind, so only the file with this one's pid counts. */
static bool is_listening(test_host *host)
{
    ck_assert_msg(waitpid(host->pid, NULL, WNOHANG) == 0, "the Host did not start:\n%s", log_tail(host));
    oa_str text;
    oa_error error;
    control_address address;
    if (!oa_file_read(test_home_path("serve.json"), 4096, test_arena(), &text, &error))
        return false;
    assert_ok(control_address_decode(text, test_arena(), &address, &error), error);
    host->port = (int)address.port;
    host->control_port = (int)address.control_port;
    return address.pid == host->pid;
}

void test_host_restart(test_host *host)
{
    if (host->pid)
        test_host_stop(host);
    host->pid = spawn(host);
    test_wait_until(is_listening(host));
}

test_host *test_host_start_argv(const char *const *flags)
{
    test_host *host = OA_NEW(test_arena(), test_host);
    size_t count = 0;
    for (; flags[count]; count++) {
        if (strcmp(flags[count], "--auth-token") == 0)
            host->token = flags[count + 1];
    }
    host->flags = oa_arena_copy(test_arena(), flags, (count + 1) * sizeof *flags);
    host->root = test_path("root");

    oa_error error;
    assert_ok(oa_file_make_folders(host->root, 0700, &error), error);
    test_host_restart(host);
    return host;
}

static int end_with(test_host *host, int signal)
{
    int status = 0;
    ck_assert_msg(host->pid > 0, "the Host is not running");
    kill(host->pid, signal);
    test_wait_until(waitpid(host->pid, &status, WNOHANG) == host->pid);
    host->pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void test_host_stop(test_host *host)
{
    int status = end_with(host, SIGTERM);
    ck_assert_msg(status == 0, "the Host ended with status %d:\n%s", status, log_tail(host));
}

void test_host_kill(test_host *host)
{
    int status = end_with(host, SIGKILL);
    ck_assert_msg(status == 128 + SIGKILL, "the Host had ended with status %d:\n%s", status, log_tail(host));
}
