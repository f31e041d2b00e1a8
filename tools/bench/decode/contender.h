/* A server with one model, asked through /v1/completions. */
#ifndef BENCH_DECODE_CONTENDER_H
#define BENCH_DECODE_CONTENDER_H

#include "tools/bench/rounds.h"

#include <stdint.h>

typedef struct contender_setup {
    char *conifer;
    char *llama_server;
    char *model;
    char *threads;
} contender_setup;

/* These work in the current folder, and return once the model has answered. */
rounds_server contender_start_llama_server(const contender_setup *setup, oa_arena *arena);
rounds_server contender_start_host(const contender_setup *setup, bool tuned, oa_arena *arena);

typedef struct completion {
    double seconds; /* from connecting to the end of the reply */
    int64_t prompt_tokens;
    int64_t cached_tokens;
    int64_t written_tokens;
} completion;

completion contender_complete(const rounds_server *server, oa_str prompt, int max_tokens, oa_arena *arena);

#endif
