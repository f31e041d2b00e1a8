#include "tools/bench/decode/contender.h"

#include "oa/file.h"
#include "oa/json.h"
#include "tools/bench/bench.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define CONTEXT_TOKENS "2048"
#define LOG_FILE "llama-server.log"
#define MAX_LOG (1 << 20)
#define LISTENING "listening on http://127.0.0.1:"
#define POLL_MICROSECONDS 20000
#define PATIENCE_SECONDS 30

static int64_t count_in(const oa_json *object, const char *key, const bench_reply *reply)
{
    const oa_json *count = oa_json_get(object, key);
    if (!count)
        errx(EXIT_FAILURE, "a reply has no %s:\n%s", key, reply->bytes);
    return (int64_t)oa_json_numeric(count);
}

completion contender_complete(const rounds_server *server, oa_str prompt, int max_tokens, oa_arena *arena)
{
    oa_buf body = {.arena = arena};
    oa_buf_printf(&body, "{\"temperature\": 0, \"max_tokens\": %d, \"prompt\": ", max_tokens);
    oa_json_write_string(&body, prompt);
    oa_buf_putc(&body, '}');
    oa_str request = oa_str_format(arena,
                                   "POST /v1/completions HTTP/1.1\r\nHost: localhost\r\n"
                                   "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                                   body.len, oa_buf_str(&body).ptr);
    bench_reply reply;
    double started = bench_seconds(CLOCK_MONOTONIC);
    bench_ask(server->port, request, &reply);
    double seconds = bench_seconds(CLOCK_MONOTONIC) - started;

    oa_error error;
    const oa_json *usage = oa_json_get(oa_json_parse(reply.body, arena, &error), "usage");
    return (completion){
        .seconds = seconds,
        .prompt_tokens = count_in(usage, "prompt_tokens", &reply),
        .cached_tokens = count_in(oa_json_get(usage, "prompt_tokens_details"), "cached_tokens", &reply),
        .written_tokens = count_in(usage, "completion_tokens", &reply),
    };
}

/* A prompt long enough to be a batch, so that BLAS is loaded before anything is timed. */
static rounds_server warmed_up(rounds_server server, const char *name, oa_arena *arena)
{
    server.name = name;
    contender_complete(&server, OA_STR("1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0"), 2, arena);
    return server;
}

/* It says so once the model is loaded. */
static int wait_for_port(oa_arena *arena)
{
    double deadline = bench_seconds(CLOCK_MONOTONIC) + PATIENCE_SECONDS;
    oa_str log = OA_STR("");
    for (oa_error error; bench_seconds(CLOCK_MONOTONIC) < deadline; usleep(POLL_MICROSECONDS)) {
        const char *line = oa_file_read(LOG_FILE, MAX_LOG, arena, &log, &error) ? strstr(log.ptr, LISTENING) : NULL;
        if (line && strchr(line, '\n'))
            return (int)strtol(line + strlen(LISTENING), NULL, 10);
    }
    errx(EXIT_FAILURE, "llama-server did not start:\n%.*s", OA_STR_ARG(log));
}

rounds_server contender_start_llama_server(const contender_setup *setup, oa_arena *arena)
{
    /* clang-format off */
    char *argv[] = {
        setup->llama_server, "--model", setup->model, "--threads", setup->threads, "--ctx-size", CONTEXT_TOKENS,
        "--host", "127.0.0.1", "--port", "0", "--parallel", "1", "--device", "none", "--cache-ram", "0", "--offline",
        NULL,
    };
    /* clang-format on */
    int log = open(LOG_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (log < 0)
        err(EXIT_FAILURE, LOG_FILE);
    rounds_server server = {.process = bench_spawn(argv, log, log)};
    close(log);
    server.port = wait_for_port(arena);
    return warmed_up(server, "llama-server", arena);
}

rounds_server contender_start_host(const contender_setup *setup, bool tuned, oa_arena *arena)
{
    char *kernels = tuned ? "--tuned-kernels" : "--no-tuned-kernels";
    char *flags[] = {"--model",        setup->model,   "--threads", setup->threads,
                     "--context-size", CONTEXT_TOKENS, kernels,     NULL};
    const char *home = oa_str_format(arena, "%s/%s", getenv("HOME"), tuned ? "tuned" : "plain").ptr;
    return warmed_up(launch_host_with(setup->conifer, home, flags, arena), tuned ? "kernels on" : "kernels off", arena);
}
