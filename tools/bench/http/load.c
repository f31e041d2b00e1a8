/*
 * bench_load NAME PROGRAM [ARGUMENT]... [-- NAME PROGRAM [ARGUMENT]...]...
 *
 * Starts each server, loads them in turn, and prints the CPU that each spent on a request. A server's first line of
 * output ends with its loopback port. All but the one named "bare" must validate.
 */
#include "tools/bench/bench.h"
#include "tools/bench/http/workloads.h"

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_SERVERS 8
#define PATIENCE_MS 20000

static rounds_server start(char **words)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        err(EXIT_FAILURE, "pipe");
    rounds_server started = {.name = words[0], .process = bench_spawn(words + 1, ends[1], STDERR_FILENO)};
    close(ends[1]);
    char line[200] = {0};
    if (poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, PATIENCE_MS) <= 0 ||
        read(ends[0], line, sizeof line - 1) <= 0 || !strchr(line, ':'))
        errx(EXIT_FAILURE, "%s did not start", started.name);
    started.port = (int)strtol(strrchr(line, ':') + 1, NULL, 10);
    return started;
}

static size_t start_all(char **words, rounds_server *servers)
{
    size_t count = 0;
    while (words[0] && words[1] && count < MAX_SERVERS) {
        char **first = words;
        while (*words && strcmp(*words, "--") != 0)
            words++;
        if (*words)
            *words++ = NULL;
        servers[count++] = start(first);
    }
    return count;
}

int main(int argc, char **argv)
{
    rounds_server servers[MAX_SERVERS];
    size_t count = argc > 1 ? start_all(argv + 1, servers) : 0;
    if (count == 0)
        errx(2, "name the servers: NAME PROGRAM [ARGUMENT]... [-- NAME PROGRAM [ARGUMENT]...]...");

    oa_arena arena = {0};
    workload loads[WORKLOAD_COUNT];
    workloads_make(loads, &arena);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < WORKLOAD_COUNT; j++)
            workload_check_receipt(&loads[j], servers[i].name, servers[i].port, &arena);
        if (!oa_str_is(oa_cstr(servers[i].name), "bare"))
            workloads_check_refusals(servers[i].name, servers[i].port, &arena);
    }

    rounds_print_heading(servers);
    for (size_t j = 0; j < WORKLOAD_COUNT; j++)
        rounds_run(servers, count, &loads[j].load);
    for (size_t i = 0; i < count; i++)
        bench_stop(servers[i].process);
    oa_arena_free(&arena);
    return EXIT_SUCCESS;
}
