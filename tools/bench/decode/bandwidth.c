#include "tools/bench/decode/bandwidth.h"

#include "tools/bench/bench.h"

#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#define BYTES ((size_t)1 << 30) /* far more than a cache holds */
#define CACHE_LINE 64
#define PREFETCH_BYTES 2048
#define TRIES 15

typedef struct reader {
    pthread_t thread;
    const volatile char *bytes;
    size_t count;
} reader;

/* One byte fetches its whole line. */
static void *read_lines(void *context)
{
    const reader self = *(reader *)context;
    for (size_t i = 0; i < self.count; i += CACHE_LINE) {
        __builtin_prefetch((const char *)self.bytes + i + PREFETCH_BYTES);
        (void)self.bytes[i];
    }
    return NULL;
}

static double read_once(const char *bytes, int threads)
{
    reader readers[BANDWIDTH_MAX_THREADS];
    size_t share = BYTES / (size_t)threads;
    double started = bench_seconds(CLOCK_MONOTONIC);
    for (int i = 0; i < threads; i++) {
        readers[i] = (reader){.bytes = bytes + share * (size_t)i, .count = share};
        if (pthread_create(&readers[i].thread, NULL, read_lines, &readers[i]) != 0)
            errx(EXIT_FAILURE, "cannot start a thread");
    }
    for (int i = 0; i < threads; i++)
        pthread_join(readers[i].thread, NULL);
    return (double)BYTES / (bench_seconds(CLOCK_MONOTONIC) - started);
}

double bandwidth_measure(int threads)
{
    char *bytes = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        err(EXIT_FAILURE, "cannot get memory to read");
    madvise(bytes, BYTES, MADV_HUGEPAGE);
    memset(bytes, 1, BYTES);
    double best = 0;
    for (int try = 0; try < TRIES; try++) {
        double rate = read_once(bytes, threads);
        best = MAX(best, rate);
    }
    munmap(bytes, BYTES);
    return best;
}
