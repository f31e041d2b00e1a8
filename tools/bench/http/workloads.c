#include "tools/bench/http/workloads.h"

#include "oa/json.h"
#include "tools/bench/bench.h"
#include "tools/bench/http/receipt.h"

#include <err.h>
#include <stdlib.h>

#define HEADERS "Host: localhost\r\nUser-Agent: conifer-bench\r\nAccept: application/json\r\n"

static oa_str get(const char *target, oa_arena *arena)
{
    return oa_str_format(arena, "GET %s HTTP/1.1\r\n" HEADERS "\r\n", target);
}

static oa_str post(oa_str body, oa_arena *arena)
{
    return oa_str_format(
        arena, "POST /orders HTTP/1.1\r\n" HEADERS "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
        body.len, body.ptr);
}

static oa_str receipt(int id, int items, int quantity, oa_arena *arena)
{
    return oa_str_format(arena,
                         "{\"id\":%d,\"currency\":\"EUR\",\"status\":\"placed\",\"paid\":true,\"items\":%d,"
                         "\"quantity\":%d,\"message\":\"" RECEIPT_MESSAGE "\"}",
                         id, items, quantity);
}

/* An order of at least `size` bytes. */
static oa_str order(size_t size, int *items, int *quantity, oa_arena *arena)
{
    static const char *const titles[] = {
        "Hand-thrown stoneware mug in a speckled glaze, 350 ml",
        "Cafetière with a double steel wall, for eight cups",
        "Cast iron skillet, 12\\\", seasoned with flaxseed oil",
        "Set of four linen napkins with a hemstitched border",
    };
    oa_buf body = {.arena = arena};
    oa_buf_puts(&body, "{\"currency\":\"EUR\",\"customer\":{\"name\":\"Example Customer\",\"email\":"
                       "\"customer@example.com\"},\"note\":\"Ring twice.\\nThe side door is open.\",\"items\":[");
    for (*items = 0, *quantity = 0; body.len < size; ++*items) {
        int n = *items;
        oa_buf_printf(&body,
                      "%s{\"sku\":\"KIT-%04d\",\"title\":\"%s\",\"quantity\":%d,\"price\":%d.%02d,\"gift\":%s,"
                      "\"tags\":[\"kitchen\",\"new\"]}",
                      n > 0 ? "," : "", n, titles[n % OA_COUNT(titles)], 1 + n % 9, 5 + n % 90, n * 7 % 100,
                      n % 3 ? "false" : "true");
        *quantity += 1 + n % 9;
    }
    oa_buf_puts(&body, "]}");
    return oa_buf_str(&body);
}

static workload posting(const char *name, size_t size, int per_round, oa_arena *arena)
{
    int items;
    int quantity;
    oa_str request = post(order(size, &items, &quantity, arena), arena);
    return (workload){.load = {.name = name, .request = request, .per_round = per_round},
                      .receipt = receipt(1, items, quantity, arena)};
}

void workloads_make(workload all[WORKLOAD_COUNT], oa_arena *arena)
{
    all[0] = (workload){.load = {.name = "GET", .request = get("/orders/4711?currency=EUR", arena), .per_round = 1500},
                        .receipt = receipt(4711, 0, 0, arena)};
    all[1] = posting("POST 1 KB", 1000, 1500, arena);
    all[2] = posting("POST 64 KB", 64000, 80, arena);
}

void workload_check_receipt(const workload *work, const char *server, int port, oa_arena *arena)
{
    bench_reply reply;
    oa_error error;
    bench_ask(port, work->load.request, &reply);
    const oa_json *given = oa_json_parse(reply.body, arena, &error);
    if (!given || !oa_json_equal(given, oa_json_parse(work->receipt, arena, &error)))
        errx(EXIT_FAILURE, "%s answers %s wrongly:\n%s", server, work->load.name, reply.bytes);
}

static void expect_refusal(const char *server, int port, oa_str request)
{
    bench_reply reply;
    bench_ask(port, request, &reply);
    if (reply.status != 400)
        errx(EXIT_FAILURE, "%s answers %d to this invalid request:\n%s", server, reply.status, request.ptr);
}

void workloads_check_refusals(const char *server, int port, oa_arena *arena)
{
    static const char *const breaches[][2] = {
        {"\"EUR\"", "\"XYZ\""},
        {"\"Example Customer\"", "\"\""},
        {"\"KIT-0001\"", "\"kit-1\""},
        {"\"quantity\":2", "\"quantity\":200"},
        {"\"quantity\":2,", ""},
        {"\"price\":6.07", "\"price\":-6.07"},
        {"\"gift\":false", "\"gift\":\"maybe\""},
        {"\"gift\":false", "\"wrapped\":false"},
        {"\"new\"", "\"more than twenty characters\""},
    };
    const char *valid = order(1000, &(int){0}, &(int){0}, arena).ptr;
    for (size_t i = 0; i < OA_COUNT(breaches); i++) {
        const char *at = strstr(valid, breaches[i][0]);
        oa_str body =
            oa_str_format(arena, "%.*s%s%s", (int)(at - valid), valid, breaches[i][1], at + strlen(breaches[i][0]));
        expect_refusal(server, port, post(body, arena));
    }
    expect_refusal(server, port, get("/orders/0?currency=EUR", arena));
    expect_refusal(server, port, get("/orders/1?currency=XYZ", arena));
}
