#include "tools/bench/host/launch.h"

#include "control_types.h"
#include "oa/file.h"
#include "tools/bench/bench.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define POLL_MICROSECONDS 250
#define PATIENCE_SECONDS 20
#define MAX_FILE 65536
#define MAX_ARGUMENTS 16

void launch_prepare(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "name the conifer program and an empty folder, by their absolute paths");
    if (chdir(argv[2]) != 0)
        err(EXIT_FAILURE, "%s", argv[2]);
    setenv("HOME", argv[2], true);
    unsetenv("CONIFER_SERVE_AUTH_TOKEN");
}

static int wait_for_port(const char *home, pid_t host, oa_arena *arena)
{
    const char *path = oa_str_format(arena, "%s/serve.json", home).ptr;
    double deadline = bench_seconds(CLOCK_MONOTONIC) + PATIENCE_SECONDS;
    while (bench_seconds(CLOCK_MONOTONIC) < deadline) {
        oa_str text;
        oa_error error;
        control_address address;
        if (oa_file_read(path, MAX_FILE, arena, &text, &error) &&
            control_address_decode(text, arena, &address, &error) && address.pid == host)
            return (int)address.port;
        usleep(POLL_MICROSECONDS);
    }
    errx(EXIT_FAILURE, "the Host did not start; see what `conifer serve` says");
}

rounds_server launch_host(char *conifer, const char *home, oa_arena *arena)
{
    return launch_host_with(conifer, home, (char *[]){NULL}, arena);
}

rounds_server launch_host_with(char *conifer, const char *home, char *const *flags, oa_arena *arena)
{
    setenv("CONIFER_HOME", home, true);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    char *argv[MAX_ARGUMENTS] = {conifer, "serve", "--port=0", "--control-port=0"};
    for (size_t next = 4; *flags && next + 1 < MAX_ARGUMENTS; next++)
        argv[next] = *flags++;
    rounds_server host = {.process = bench_spawn(argv, nowhere, nowhere)};
    close(nowhere);
    host.port = wait_for_port(home, host.process, arena);

    bench_reply reply;
    bench_ask(host.port, OA_STR("GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"), &reply);
    if (reply.status != 200)
        errx(EXIT_FAILURE, "the Host is not healthy:\n%s", reply.bytes);
    return host;
}
