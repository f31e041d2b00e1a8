/* bench_crowd CONIFER FOLDER: how long /health takes behind a thousand clients that keep the Host waiting. */
#include "tools/bench/bench.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define CLIENTS 1000
#define PROBES 20
#define PAUSE_MICROSECONDS 50000

#define HEAD(line) line " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
#define TOOLS HEAD("GET /agent/v1/tools") "\r\n"

typedef struct crowd {
    const char *name;
    const char *opening; /* what each client sends at first */
    const char *drip;    /* and before each probe */
} crowd;

static const crowd crowds[] = {
    {"silent", "", ""},
    {"idle after a request", HEAD("GET /health") "\r\n", ""},
    {"trickling a head", "GET /health HTTP/1.1\r\nX-Slow: ", "a"},
    {"trickling a body", HEAD("POST /agent/v1/agents") "Content-Length: 100000\r\n\r\n", " "},
    {"asking, never reading", TOOLS, TOOLS TOOLS TOOLS TOOLS},
};

/* A client that has been cut off is no fault here. */
static void send_all(const int *clients, const char *text)
{
    for (size_t i = 0; i < CLIENTS && *text; i++)
        send(clients[i], text, strlen(text), MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void measure(int port, const crowd *kind, bench_reply *reply)
{
    int clients[CLIENTS];
    double waits[PROBES];
    for (size_t i = 0; i < CLIENTS; i++) {
        clients[i] = bench_connect(port);
        send(clients[i], kind->opening, strlen(kind->opening), MSG_NOSIGNAL);
    }
    for (size_t i = 0; i < PROBES; i++) {
        send_all(clients, kind->drip);
        double started = bench_seconds(CLOCK_MONOTONIC);
        bench_ask(port, OA_STR(HEAD("GET /health") "\r\n"), reply);
        waits[i] = (bench_seconds(CLOCK_MONOTONIC) - started) * 1000;
        if (reply->status != 200)
            errx(EXIT_FAILURE, "/health answered %d", reply->status);
        usleep(PAUSE_MICROSECONDS);
    }
    printf("%-26s %9.1f %9.1f\n", kind->name, bench_quantile(waits, PROBES, 0.5), bench_quantile(waits, PROBES, 1));
    for (size_t i = 0; i < CLIENTS; i++)
        close(clients[i]);
}

int main(int argc, char **argv)
{
    launch_prepare(argc, argv);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    oa_arena arena = {0};
    bench_reply *reply = OA_NEW(&arena, bench_reply);
    rounds_server host = launch_host(argv[1], oa_str_format(&arena, "%s/home", argv[2]).ptr, &arena);
    printf("/health behind %d clients %9s %9s\n", CLIENTS, "median ms", "slowest");
    for (size_t i = 0; i < OA_COUNT(crowds); i++)
        measure(host.port, &crowds[i], reply);
    bench_stop(host.process);
    oa_arena_free(&arena);
    return EXIT_SUCCESS;
}
