/* What the benchmarks' drivers share. Any failure ends the program with a message. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "oa/buf.h"

#include <sys/types.h>
#include <time.h>

/* Runs a program that dies with this one. The descriptors become its standard output and error. */
pid_t bench_spawn(char *const *argv, int output, int errors);

/* Sends SIGTERM, and waits. */
void bench_stop(pid_t child);

double bench_seconds(clockid_t clock);

/* User and system time, over all of the process's threads. */
double bench_cpu_seconds(pid_t process);

/* The value that this share of the others lie below: 0.5 gives the median. Sorts them. */
double bench_quantile(double *values, size_t count, double share);

/* A connection to a port on loopback. */
int bench_connect(int port);
void bench_send(int socket, oa_str request);

typedef struct bench_reply {
    int status;
    oa_str body;
    char bytes[1 << 17];
} bench_reply;

/* Reads one reply, which must have a Content-Length. */
void bench_receive(int socket, bench_reply *reply);

/* One request and its reply, on a connection of their own. */
void bench_ask(int port, oa_str request, bench_reply *reply);

#endif
