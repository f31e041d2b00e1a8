/* bench_decode CONIFER FOLDER LLAMA_SERVER [TYPE MODEL]...: three servers take turns on each model. */
#include "tools/bench/bench.h"
#include "tools/bench/decode/bandwidth.h"
#include "tools/bench/decode/contender.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROUNDS 3
#define WRITTEN_TOKENS 24
#define PROMPT_NUMBERS 32

/* OpenMP's threads spin for 200 ms after their work, which would be at the next server's cost. */
#define REST_MICROSECONDS 220000

enum {
    LLAMA_SERVER,
    KERNELS_OFF,
    KERNELS_ON,
    CONTENDERS,
};

/* Tokens a second, in each round. */
typedef struct speeds {
    double prompt[ROUNDS];
    double decoding[ROUNDS];
} speeds;

/* A model that counts does not stop. Each round's prompt starts differently, so none of it is cached. */
static oa_str prompt_for(int round, oa_arena *arena)
{
    oa_buf prompt = {.arena = arena};
    for (int i = 0; i < PROMPT_NUMBERS; i++)
        oa_buf_printf(&prompt, "%s%d,", i ? " " : "", 20 + 10 * round + i);
    return oa_buf_str(&prompt);
}

/* The second request finds its prompt cached but for the last token, so it makes one pass for each token written. */
static int64_t take_turn(const rounds_server *server, int round, speeds *out, oa_arena *arena)
{
    usleep(REST_MICROSECONDS);
    oa_str prompt = prompt_for(round, arena);
    completion read = contender_complete(server, prompt, 1, arena);
    completion written = contender_complete(server, prompt, WRITTEN_TOKENS, arena);
    if (written.written_tokens != WRITTEN_TOKENS || written.cached_tokens != written.prompt_tokens - 1)
        errx(EXIT_FAILURE, "%s stopped early, or did not reuse the prompt", server->name);
    out->prompt[round] = (double)(read.prompt_tokens - read.cached_tokens) / read.seconds;
    out->decoding[round] = WRITTEN_TOKENS / written.seconds;
    return read.prompt_tokens;
}

static double median(const double values[ROUNDS])
{
    double copy[ROUNDS];
    return bench_quantile(memcpy(copy, values, sizeof copy), ROUNDS, 0.5);
}

static void print_speed(const double ours[ROUNDS], const double theirs[ROUNDS])
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ratios[round] = ours[round] / theirs[round];
    printf(" %9.1f %6.2f", median(ours), median(ratios));
    printf(" (%5.2f to %5.2f)", bench_quantile(ratios, ROUNDS, 0), bench_quantile(ratios, ROUNDS, 1));
}

static void run_rounds(const rounds_server servers[CONTENDERS], speeds results[CONTENDERS], oa_arena *arena)
{
    for (int round = 0; round < ROUNDS; round++) {
        int64_t prompt_tokens[CONTENDERS];
        for (int turn = 0; turn < CONTENDERS; turn++) {
            int next = (round + turn) % CONTENDERS;
            prompt_tokens[next] = take_turn(&servers[next], round, &results[next], arena);
        }
        if (prompt_tokens[KERNELS_OFF] != prompt_tokens[LLAMA_SERVER] ||
            prompt_tokens[KERNELS_ON] != prompt_tokens[LLAMA_SERVER])
            errx(EXIT_FAILURE, "the servers read one prompt as different numbers of tokens");
    }
}

static void compare(const contender_setup *setup, const char *type, double bandwidth, oa_arena *arena)
{
    struct stat file;
    if (stat(setup->model, &file) != 0)
        err(EXIT_FAILURE, "%s", setup->model);
    rounds_server servers[CONTENDERS];
    servers[LLAMA_SERVER] = contender_start_llama_server(setup, arena);
    servers[KERNELS_OFF] = contender_start_host(setup, false, arena);
    servers[KERNELS_ON] = contender_start_host(setup, true, arena);
    speeds results[CONTENDERS];
    run_rounds(servers, results, arena);
    for (int i = 0; i < CONTENDERS; i++) {
        printf("%-5s %4.0f MB  %-12s", type, (double)file.st_size / 1e6, servers[i].name);
        print_speed(results[i].decoding, results[LLAMA_SERVER].decoding);
        printf(" %8.0f%%", 100 * median(results[i].decoding) * (double)file.st_size / bandwidth);
        print_speed(results[i].prompt, results[LLAMA_SERVER].prompt);
        putchar('\n');
        bench_stop(servers[i].process);
    }
    fflush(stdout);
}

static int thread_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? MIN(CPU_COUNT(&allowed), BANDWIDTH_MAX_THREADS) : 1;
}

int main(int argc, char **argv)
{
    if (argc < 6 || argc % 2 != 0)
        errx(2, "name conifer, an empty folder, llama-server, and then a type and a path for each model");
    launch_prepare(3, argv);
    char threads[16];
    snprintf(threads, sizeof threads, "%d", thread_count());
    double bandwidth = bandwidth_measure(thread_count());
    printf("%s threads read memory at %.1f GB/s. Tokens a second, and their ratio to llama-server's:\n", threads,
           bandwidth / 1e9);
    printf("%-27s %9s %23s %9s %9s\n", "", "decoding", "", "of memory", "prompt");
    for (int i = 4; i < argc; i += 2) {
        oa_arena arena = {0};
        contender_setup setup = {.conifer = argv[1], .llama_server = argv[3], .model = argv[i + 1], .threads = threads};
        compare(&setup, argv[i], bandwidth, &arena);
        oa_arena_free(&arena);
    }
    return EXIT_SUCCESS;
}
