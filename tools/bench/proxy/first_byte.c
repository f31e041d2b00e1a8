/* bench_proxy CONIFER FOLDER: the time to a streamed reply's first byte, directly and through the proxy. */
#include "engine/base/process.h"
#include "engine/proxy/link.h"
#include "tools/bench/bench.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define WARM_UP 20
#define CALLS 501
#define PAUSE_MICROSECONDS 5000 /* an agent does not call back to back, and this lets the rack keep up */
#define NANOUSD_PER_CALL 25000

static const char events[] =
    "data: {\"choices\":[{\"index\":0,\"delta\":{\"role\":\"assistant\",\"content\":\"Hello\"}}]}\n\n"
    "data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":\"stop\"}]}\n\n"
    "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":11,\"completion_tokens\":7}}\n\n"
    "data: [DONE]\n\n";

/* The upstream answers each request as soon as it has all of it. */
static void *answer_connection(void *context)
{
    FILE *stream = context;
    char line[1024], reply[1024];
    size_t length = 0;
    int size = snprintf(reply, sizeof reply,
                        "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: %zu\r\n\r\n%s",
                        strlen(events), events);
    while (fgets(line, sizeof line, stream)) {
        if (oa_str_starts_with(oa_cstr(line), "Content-Length:"))
            length = strtoul(line + strlen("Content-Length:"), NULL, 10);
        if (strcmp(line, "\r\n") != 0)
            continue;
        for (size_t got = 1; length > 0 && got > 0; length -= got)
            got = fread(line, 1, length < sizeof line ? length : sizeof line, stream);
        bench_send(fileno(stream), (oa_str){reply, (size_t)size});
    }
    fclose(stream);
    return NULL;
}

static void *accept_connections(void *listener)
{
    pthread_t thread;
    for (int client; (client = accept4(*(int *)listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;)
        if (pthread_create(&thread, NULL, answer_connection, fdopen(client, "r")) == 0)
            pthread_detach(thread);
    return NULL;
}

static oa_str start_upstream(oa_arena *arena)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    pthread_t thread;
    int *listener = OA_NEW(arena, int);
    *listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (*listener < 0 || bind(*listener, (struct sockaddr *)&address, size) != 0 || listen(*listener, SOMAXCONN) != 0 ||
        getsockname(*listener, (struct sockaddr *)&address, &size) != 0 ||
        pthread_create(&thread, NULL, accept_connections, listener) != 0)
        err(EXIT_FAILURE, "cannot start the upstream");
    pthread_detach(thread);
    return oa_str_format(arena, "http://127.0.0.1:%d", ntohs(address.sin_port));
}

/* One way to the upstream, over a connection that stays open. */
typedef struct way {
    const char *name;
    proxy_minted_token token;
    oa_http *http;
    double first_byte_at;
    double ms[CALLS];
} way;

static bool note_first_byte(void *context, oa_str bytes, oa_error *error)
{
    way *self = context;
    (void)error;
    if (self->first_byte_at == 0 && bytes.len > 0)
        self->first_byte_at = bench_seconds(CLOCK_MONOTONIC);
    return true;
}

static double time_call(way *self, oa_str body)
{
    oa_arena arena = {0};
    oa_error error;
    oa_http_reply reply;
    oa_http_request request = {.method = "POST",
                               .url = oa_str_format(&arena, "%s/v1/chat/completions", self->token.url.ptr).ptr,
                               .body = body,
                               .context = self,
                               .on_body = note_first_byte};
    oa_http_header_add(&arena, &request.headers, "Content-Type", OA_STR("application/json"));
    oa_http_header_add(&arena, &request.headers, "x-api-key", self->token.token);
    usleep(PAUSE_MICROSECONDS);
    self->first_byte_at = 0;
    double started = bench_seconds(CLOCK_MONOTONIC);
    if (!oa_http_send(self->http, &request, &arena, &reply, &error) || reply.status != 200)
        errx(EXIT_FAILURE, "%s: %s", self->name, reply.status / 100 > 2 ? reply.body.ptr : error.message);
    oa_arena_free(&arena);
    return (self->first_byte_at - started) * 1000;
}

static oa_str conversation(size_t kilobytes, oa_arena *arena)
{
    oa_buf body = {.arena = arena};
    oa_buf_puts(&body, "{\"model\":\"m\",\"stream\":true,\"messages\":[");
    for (size_t i = 0; i < kilobytes; i++) {
        oa_buf_printf(&body, "%s{\"role\":\"%s\",\"content\":\"", i > 0 ? "," : "", i % 2 ? "assistant" : "user");
        while (body.len < (i + 1) * 1000)
            oa_buf_puts(&body, "    return puts(\\\"a line of code\\\");\\n");
        oa_buf_puts(&body, "\"}");
    }
    oa_buf_puts(&body, "]}");
    return oa_buf_str(&body);
}

static void compare(way *ways, size_t count, size_t kilobytes, oa_arena *arena)
{
    oa_str body = conversation(kilobytes, arena);
    for (int call = -WARM_UP; call < CALLS; call++)
        for (size_t i = 0; i < count; i++)
            ways[i].ms[call < 0 ? 0 : call] = time_call(&ways[i], body);
    double direct = bench_quantile(ways[0].ms, CALLS, 0.5);
    for (size_t i = 0; i < count; i++) {
        double median = bench_quantile(ways[i].ms, CALLS, 0.5);
        printf("%4zu KB  %-22s %9.2f %9.2f %9.2f\n", kilobytes, ways[i].name, median,
               bench_quantile(ways[i].ms, CALLS, 0.99), median - direct);
    }
}

static proxy_minted_token mint(const proxy_link *link, oa_str upstream, oa_str rack_id, oa_arena *arena)
{
    const proxy_terms terms = {.upstream = upstream,
                               .prices = {.input = 1000000000, .output = 2000000000},
                               .budget_nanousd = oa_some_int(INT64_C(1000000000000)),
                               .rack_id = rack_id};
    oa_error error;
    proxy_minted_token token;
    if (!proxy_link_mint(link, &terms, arena, &token, &error))
        errx(EXIT_FAILURE, "%s", error.message);
    return token;
}

static void check_metered(const proxy_link *link, const way *through, int64_t calls, oa_arena *arena)
{
    oa_error error;
    proxy_revoke_token_result result;
    if (!proxy_client_revoke_token(&link->client, &(proxy_revoke_token_args){.id = through->token.id}, arena, &result,
                                   &error) ||
        result.ok->spent_nanousd != calls * NANOUSD_PER_CALL)
        errx(EXIT_FAILURE, "%s: the calls were not all metered", through->name);
}

static pid_t start_proxy(char *conifer, const char *home, proxy_link *link, oa_arena *arena)
{
    oa_error error = {0};
    process_result armed;
    if (!process_run(&(process_job){.command.argv = PROCESS_ARGV(conifer, "recorder", "arm", "bench")}, arena, &armed,
                     &error) ||
        armed.exit.status != 0)
        errx(EXIT_FAILURE, "cannot arm a rack");
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    pid_t proxy = bench_spawn((char *[]){conifer, "proxy", "--port=0", NULL}, nowhere, STDERR_FILENO);
    close(nowhere);
    for (int tries = 0; !proxy_link_find(home, arena, link, &error); tries++)
        if (usleep(PAUSE_MICROSECONDS) != 0 || tries == 2000)
            errx(EXIT_FAILURE, "%s", error.message);
    return proxy;
}

int main(int argc, char **argv)
{
    static const size_t sizes[] = {1, 100};
    launch_prepare(argc, argv);
    oa_arena arena = {0};
    proxy_link link;
    const char *home = oa_str_format(&arena, "%s/home", argv[2]).ptr;
    pid_t host = launch_host_with(argv[1], home, (char *[]){"--auth-token=a-bench-token", NULL}, &arena).process;
    pid_t proxy = start_proxy(argv[1], home, &link, &arena);
    oa_str upstream = start_upstream(&arena);
    way ways[] = {
        {.name = "direct", .token = {.url = upstream, .token = OA_STR("none")}, .http = oa_http_open()},
        {.name = "under a budget", .token = mint(&link, upstream, (oa_str){0}, &arena), .http = oa_http_open()},
        {.name = "and recorded", .token = mint(&link, upstream, OA_STR("rack_bench"), &arena), .http = oa_http_open()},
    };
    printf("ms to the first byte, %d calls  %9s %9s %9s\n", CALLS, "median", "99th", "added");
    for (size_t i = 0; i < OA_COUNT(sizes); i++)
        compare(ways, OA_COUNT(ways), sizes[i], &arena);
    for (size_t i = 0; i < OA_COUNT(ways); i++) {
        if (i > 0)
            check_metered(&link, &ways[i], (int64_t)OA_COUNT(sizes) * (WARM_UP + CALLS), &arena);
        oa_http_close(ways[i].http);
    }
    bench_stop(proxy);
    bench_stop(host);
    return EXIT_SUCCESS;
}
