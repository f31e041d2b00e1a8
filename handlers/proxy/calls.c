/* The proxy's /v1. The gate has already found the token's account. */
#include "engine/proxy/relay.h"
#include "handlers/handlers.h"
#include "handlers/proxy/listener.h"
#include "proxy_server.h"

#include <strings.h>

/* No other header passes, so neither side learns the other's credentials, cookies or organisation. */
static const char *const request_headers[] = {"Accept", "User-Agent", "anthropic-version", "anthropic-beta",
                                              "OpenAI-Beta"};
static const char *const reply_header_prefixes[] = {"request-id",     "x-request-id", "retry-after",
                                                    "x-should-retry", "x-ratelimit-", "anthropic-ratelimit-"};

static oa_http_header_list headers_to_pass(oa_exchange *exchange)
{
    oa_http_header_list headers = {0};
    for (size_t i = 0; i < OA_COUNT(request_headers); i++) {
        oa_str value = oa_exchange_header(exchange, request_headers[i]);
        if (value.ptr)
            oa_http_header_add(oa_exchange_arena(exchange), &headers, request_headers[i], value);
    }
    return headers;
}

static void copy_head(oa_exchange *exchange, const oa_http_reply *head)
{
    oa_arena *arena = oa_exchange_arena(exchange);
    for (size_t i = 0; i < head->headers.count; i++) {
        const char *name = oa_str_copy(arena, head->headers.items[i].name).ptr;
        for (size_t kind = 0; kind < OA_COUNT(reply_header_prefixes); kind++)
            if (strncasecmp(name, reply_header_prefixes[kind], strlen(reply_header_prefixes[kind])) == 0)
                oa_reply_header(exchange, name, head->headers.items[i].value);
    }
    oa_str media_type = oa_http_header_find(head->headers, "Content-Type");
    if (media_type.len > 0)
        oa_reply_header(exchange, "Content-Type", media_type);
}

static bool pass_stream(void *exchange, const oa_http_reply *head, oa_str bytes)
{
    if (oa_exchange_status(exchange) == 0)
        copy_head(exchange, head);
    return oa_stream_send_bytes(exchange, head->status, "text/event-stream", bytes);
}

static bool has_hung_up(void *exchange)
{
    return oa_exchange_hung_up(exchange);
}

static int refuse_call(oa_exchange *exchange, proxy_limit limit, const oa_error *error)
{
    if (limit)
        return proxy_refuse_call(exchange, 402, limit == PROXY_LIMIT_BUDGET ? "budget_exhausted" : "turns_exhausted",
                                 error);
    return error->kind == OA_ERROR_UNAVAILABLE ? reply_failure_as(exchange, 502, error)
                                               : reply_failure(exchange, error);
}

static int pass_through(oa_exchange *exchange, dialect spoken, bool is_free)
{
    oa_arena *arena = oa_exchange_arena(exchange);
    const oa_request *incoming = oa_exchange_request(exchange);
    const relay_request request = {
        .account = oa_exchange_data(exchange),
        .path = oa_str_format(arena, "%s%s%.*s", incoming->operation->path + strlen("/v1"),
                              incoming->query.len > 0 ? "?" : "", OA_STR_ARG(incoming->query)),
        .headers = headers_to_pass(exchange),
        .call = {.dialect = spoken, .body = oa_exchange_json(exchange), .text = oa_exchange_body(exchange)},
        .is_free = is_free,
        .context = exchange,
        .is_cancelled = has_hung_up,
        .on_stream = pass_stream,
    };
    /* Before any money is spent on a reply that could not be sent. */
    if (oa_json_is_true(oa_json_get(request.call.body, "stream")) && !oa_stream_reserve(exchange))
        return oa_exchange_status(exchange);
    relay_result result;
    oa_error error;
    if (!relay_call(proxy_listener_of(exchange)->proxy, &request, arena, &result, &error))
        return refuse_call(exchange, result.refused_for, &error);
    if (oa_exchange_status(exchange) != 0)
        return oa_exchange_status(exchange);
    copy_head(exchange, &result.reply);
    return oa_reply_bytes(exchange, result.reply.status, "application/json", result.reply.body);
}

int proxy_relay_chat(proxy_relay_chat_call *call)
{
    return pass_through(call->exchange, DIALECT_CHAT, false);
}

int proxy_relay_responses(proxy_relay_responses_call *call)
{
    return pass_through(call->exchange, DIALECT_RESPONSES, false);
}

int proxy_relay_messages(proxy_relay_messages_call *call)
{
    return pass_through(call->exchange, DIALECT_ANTHROPIC, false);
}

int proxy_relay_token_count(proxy_relay_token_count_call *call)
{
    return pass_through(call->exchange, DIALECT_ANTHROPIC, true);
}

int proxy_relay_models(proxy_relay_models_call *call)
{
    bool is_anthropic = oa_exchange_header(call->exchange, "anthropic-version").ptr != NULL;
    return pass_through(call->exchange, is_anthropic ? DIALECT_ANTHROPIC : DIALECT_CHAT, true);
}
