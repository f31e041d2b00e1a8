#include "tools/bench/bench.h"

#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define REPLY_TIMEOUT_SECONDS 20

pid_t bench_spawn(char *const *argv, int output, int errors)
{
    pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "fork");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        execvp(argv[0], argv);
        warn("%s", argv[0]);
        _exit(EXIT_FAILURE);
    }
    return child;
}

void bench_stop(pid_t child)
{
    kill(child, SIGTERM);
    waitpid(child, NULL, 0);
}

double bench_seconds(clockid_t clock)
{
    struct timespec now;
    if (clock_gettime(clock, &now) != 0)
        err(EXIT_FAILURE, "cannot read a clock");
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double bench_cpu_seconds(pid_t process)
{
    clockid_t clock;
    if (clock_getcpuclockid(process, &clock) != 0)
        errx(EXIT_FAILURE, "process %d has gone", (int)process);
    return bench_seconds(clock);
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare_values);
    return values[(size_t)(share * (double)(count - 1))];
}

int bench_connect(int port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct timeval timeout = {.tv_sec = REPLY_TIMEOUT_SECONDS};
    int connected = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connected < 0 || connect(connected, (struct sockaddr *)&address, sizeof address) != 0)
        err(EXIT_FAILURE, "cannot connect to port %d", port);
    setsockopt(connected, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(connected, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(connected, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    return connected;
}

void bench_send(int socket, oa_str request)
{
    if (send(socket, request.ptr, request.len, MSG_NOSIGNAL) != (ssize_t)request.len)
        err(EXIT_FAILURE, "cannot send a request");
}

/* False until the whole reply is there. */
static bool parse_reply(bench_reply *reply, size_t size)
{
    const char *end_of_head = strstr(reply->bytes, "\r\n\r\n");
    if (!end_of_head)
        return false;
    const char *length = strcasestr(reply->bytes, "\r\nContent-Length:");
    if (!length)
        errx(EXIT_FAILURE, "a reply has no Content-Length:\n%s", reply->bytes);
    reply->status = (int)strtol(reply->bytes + strlen("HTTP/1.1"), NULL, 10);
    reply->body = (oa_str){end_of_head + 4, strtoul(strchr(length, ':') + 1, NULL, 10)};
    return (size_t)(reply->bytes + size - reply->body.ptr) >= reply->body.len;
}

void bench_receive(int socket, bench_reply *reply)
{
    size_t size = 0;
    do {
        ssize_t count = recv(socket, reply->bytes + size, sizeof reply->bytes - size - 1, 0);
        if (count <= 0)
            errx(EXIT_FAILURE, "a server gave no whole reply");
        size += (size_t)count;
        reply->bytes[size] = '\0';
    } while (!parse_reply(reply, size));
}

void bench_ask(int port, oa_str request, bench_reply *reply)
{
    int socket = bench_connect(port);
    bench_send(socket, request);
    bench_receive(socket, reply);
    close(socket);
}
