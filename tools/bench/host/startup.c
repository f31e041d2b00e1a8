/* bench_startup CONIFER FOLDER: starts the Host in a new home and in a used one, and prints what that takes. */
#include "oa/file.h"
#include "tools/bench/bench.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RUNS 11
#define SETTLE_MICROSECONDS 200000
#define MAX_FILE 65536

typedef struct figures {
    double ready_ms[RUNS];
    double cpu_ms[RUNS];
    double resident_mb[RUNS];
} figures;

static double resident_mb(pid_t process, oa_arena *arena)
{
    oa_str status;
    oa_error error;
    if (!oa_file_read(oa_str_format(arena, "/proc/%d/status", (int)process).ptr, MAX_FILE, arena, &status, &error))
        errx(EXIT_FAILURE, "%s", error.message);
    const char *line = strstr(status.ptr, "VmRSS:");
    if (!line)
        errx(EXIT_FAILURE, "the Host has ended");
    return strtod(line + strlen("VmRSS:"), NULL) * 1024 / 1e6;
}

static void run_once(char *conifer, const char *home, figures *all, size_t run, oa_arena *arena)
{
    double started = bench_seconds(CLOCK_MONOTONIC);
    pid_t host = launch_host(conifer, home, arena).process;
    all->ready_ms[run] = (bench_seconds(CLOCK_MONOTONIC) - started) * 1000;
    all->cpu_ms[run] = bench_cpu_seconds(host) * 1000;
    usleep(SETTLE_MICROSECONDS);
    all->resident_mb[run] = resident_mb(host, arena);
    bench_stop(host);
}

static void report(const char *label, figures *all)
{
    printf("%-18s %9.1f %9.1f %9.1f %12.1f\n", label, bench_quantile(all->ready_ms, RUNS, 0.5),
           bench_quantile(all->ready_ms, RUNS, 1), bench_quantile(all->cpu_ms, RUNS, 0.5),
           bench_quantile(all->resident_mb, RUNS, 0.5));
}

int main(int argc, char **argv)
{
    launch_prepare(argc, argv);
    oa_arena arena = {0};
    figures first;
    figures again;
    for (size_t run = 0; run < RUNS; run++) {
        const char *home = oa_str_format(&arena, "%s/home%zu", argv[2], run).ptr;
        run_once(argv[1], home, &first, run, &arena);
        run_once(argv[1], home, &again, run, &arena);
    }
    printf("median of %d runs  %9s %9s %9s %12s\n", RUNS, "ready ms", "slowest", "CPU ms", "resident MB");
    report("a new home", &first);
    report("a used home", &again);
    oa_arena_free(&arena);
    return EXIT_SUCCESS;
}
