/* The steps of a request. Each may answer it, and then the later ones do not run. */
#include "internal.h"

static int64_t now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* A reply that was sent counts whatever the callback returned, so that a slip in a gate cannot open it. */
static bool answers(int (*callback)(oa_exchange *), oa_exchange *exchange)
{
    return callback && (callback(exchange) != 0 || exchange->status != 0);
}

static oa_match route(oa_exchange *exchange)
{
    oa_request *request = &exchange->request;
    oa_arena *arena = exchange->input.arena;
    oa_match match =
        oa_router_match(&exchange->server->routers[request->listener], request->method, request->path, arena);
    exchange->mounted = match.data;
    exchange->input.path_values = match.values;
    exchange->input.query = oa_query_parse(request->query, arena);
    request->operation = match.operation;
    request->api = exchange->mounted ? exchange->mounted->api : NULL;
    return match;
}

static void answer_unrouted(oa_exchange *exchange, const oa_match *match)
{
    const oa_request *request = &exchange->request;
    if (match->status == 400) {
        oa_refuse_with(exchange, 400, OA_ERROR_INVALID, "the path has a %% that starts no escape; write it as %%25");
    } else if (match->status == 405) {
        oa_reply_header(exchange, "Allow", match->allow);
        oa_refuse_with(exchange, 405, OA_ERROR_INVALID, "this path takes %s, not %s", match->allow.ptr,
                       request->method);
    } else if (!answers(exchange->server->options.fallback, exchange)) {
        oa_refuse_with(exchange, 404, OA_ERROR_NOT_FOUND, "nothing is served at %s", request->path.ptr);
    }
}

static void answer_routed(oa_exchange *exchange, const oa_mounted_route *mounted)
{
    if (answers(mounted->hooks.check, exchange) || oa_intake_read(exchange))
        return;
    for (const char *const *name = mounted->hooks.comma_lists; name && *name; name++)
        oa_input_join_query(&exchange->input, *name);
    oa_error error;
    exchange->input.max_values = mounted->hooks.max_values;
    void *args = oa_input_bind(&exchange->input, mounted->route->operation, !mounted->hooks.handler_validates, &error);
    if (!args)
        oa_refuse(exchange, 400, &error);
    else if (!mounted->streams || oa_stream_reserve(exchange))
        mounted->route->serve(exchange, args);
}

static void answer(oa_exchange *exchange)
{
    if (oa_framing_check(exchange))
        return;
    oa_match match = route(exchange);
    if (answers(exchange->server->options.gate, exchange))
        return;
    if (match.operation)
        answer_routed(exchange, match.data);
    else
        answer_unrouted(exchange, &match);
}

static void conclude(oa_exchange *exchange, int64_t started_us)
{
    const oa_server_options *options = &exchange->server->options;
    if (exchange->status == 0)
        oa_refuse_with(exchange, 500, OA_ERROR_INTERNAL, "the server gave no reply");
    oa_stream_finish(exchange);
    if (options->log)
        options->log(options->context, &(oa_log_entry){.request = &exchange->request,
                                                       .exchange = exchange,
                                                       .status = exchange->status,
                                                       .bytes_sent = exchange->bytes_sent,
                                                       .microseconds = now_us() - started_us});
    oa_intake_drain(exchange);
}

void oa_dispatch(oa_exchange *exchange)
{
    int64_t started_us = exchange->server->options.log ? now_us() : 0;
    answer(exchange);
    conclude(exchange, started_us);
}

void oa_dispatch_unparsed(oa_exchange *exchange, int status, const oa_error *error)
{
    int64_t started_us = now_us();
    exchange->unread = OA_LENGTH_UNKNOWN;
    oa_refuse(exchange, status, error);
    conclude(exchange, started_us);
}
