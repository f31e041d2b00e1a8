#include "tools/bench/rounds.h"

#include "tools/bench/bench.h"

#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CONNECTIONS 8
#define WARM_UP_ROUNDS 15
#define PATIENCE_MS 20000

/* Keeps one request in flight on each connection until `total` have been answered. */
static void drive(struct pollfd *sockets, oa_str request, int total)
{
    bench_reply reply;
    int sent = 0;
    while (sent < CONNECTIONS)
        bench_send(sockets[sent++].fd, request);
    for (int answered = 0; answered < total;) {
        if (poll(sockets, CONNECTIONS, PATIENCE_MS) <= 0)
            errx(EXIT_FAILURE, "a server has stalled");
        for (int i = 0; i < CONNECTIONS; i++) {
            if (!sockets[i].revents)
                continue;
            bench_receive(sockets[i].fd, &reply);
            if (reply.status != 200)
                errx(EXIT_FAILURE, "a request failed:\n%s", reply.bytes);
            answered++;
            if (sent++ < total)
                bench_send(sockets[i].fd, request);
        }
    }
}

static double run_round(const rounds_server *target, const rounds_load *load)
{
    struct pollfd sockets[CONNECTIONS];
    for (int i = 0; i < CONNECTIONS; i++)
        sockets[i] = (struct pollfd){.fd = bench_connect(target->port), .events = POLLIN};
    drive(sockets, load->request, CONNECTIONS);

    double before = bench_cpu_seconds(target->process);
    drive(sockets, load->request, load->per_round);
    double spent = bench_cpu_seconds(target->process) - before;
    for (int i = 0; i < CONNECTIONS; i++)
        close(sockets[i].fd);
    return spent * 1e6 / load->per_round;
}

/* Each round starts with another server, so that none always follows the same one. */
static void measure(rounds_server *servers, size_t count, const rounds_load *load)
{
    for (size_t round = 0; round < WARM_UP_ROUNDS + ROUNDS_COUNT; round++) {
        for (size_t turn = 0; turn < count; turn++) {
            rounds_server *target = &servers[(round + turn) % count];
            double cost = run_round(target, load);
            if (round >= WARM_UP_ROUNDS)
                target->microseconds[round - WARM_UP_ROUNDS] = cost;
        }
    }
}

void rounds_print_heading(const rounds_server *first)
{
    printf("Server CPU for a request, in microseconds, over %d rounds\n", ROUNDS_COUNT);
    printf("%-11s %-9s %8s %17s   over %s\n", "request", "server", "median", "quartiles", first->name);
}

/* A ratio is taken within each round, where both servers met the same noise. */
static void report(const rounds_server *target, const rounds_server *first, const rounds_load *load)
{
    double costs[ROUNDS_COUNT];
    double ratios[ROUNDS_COUNT];
    for (size_t round = 0; round < ROUNDS_COUNT; round++) {
        costs[round] = target->microseconds[round];
        ratios[round] = costs[round] / first->microseconds[round];
    }
    printf("%-11s %-9s %8.1f %8.1f %8.1f %7.2f\n", load->name, target->name, bench_quantile(costs, ROUNDS_COUNT, 0.5),
           bench_quantile(costs, ROUNDS_COUNT, 0.25), bench_quantile(costs, ROUNDS_COUNT, 0.75),
           bench_quantile(ratios, ROUNDS_COUNT, 0.5));
}

void rounds_run(rounds_server *servers, size_t count, const rounds_load *load)
{
    measure(servers, count, load);
    for (size_t i = 0; i < count; i++)
        report(&servers[i], servers, load);
    fflush(stdout);
}
