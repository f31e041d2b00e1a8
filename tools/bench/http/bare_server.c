/* The floor: orders.yaml straight on civetweb and yajl. It validates nothing, builds no tree, and writes once. */
#include "tools/bench/http/receipt.h"

#include <civetweb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_parse.h>

#define MAX_BODY (1 << 20)

typedef struct receipt {
    long long id;
    char currency[4];
    long long items;
    long long quantity;
    enum {
        AT_OTHER,
        AT_CURRENCY,
        AT_QUANTITY
    } at;
} receipt;

static int on_key(void *context, const unsigned char *key, size_t length)
{
    receipt *sum = context;
    sum->at = AT_OTHER;
    if (length == strlen("currency") && memcmp(key, "currency", length) == 0)
        sum->at = AT_CURRENCY;
    else if (length == strlen("quantity") && memcmp(key, "quantity", length) == 0)
        sum->at = AT_QUANTITY;
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    receipt *sum = context;
    if (sum->at == AT_CURRENCY && length < sizeof sum->currency)
        memcpy(sum->currency, text, length);
    return true;
}

static int on_integer(void *context, long long value)
{
    receipt *sum = context;
    if (sum->at == AT_QUANTITY) {
        sum->items++;
        sum->quantity += value;
    }
    return true;
}

static bool read_order(struct mg_connection *connection, long long length, receipt *sum)
{
    static const yajl_callbacks callbacks = {
        .yajl_map_key = on_key, .yajl_string = on_string, .yajl_integer = on_integer};
    unsigned char *body = length > 0 && length <= MAX_BODY ? malloc((size_t)length) : NULL;
    yajl_handle parser = yajl_alloc(&callbacks, NULL, sum);
    bool parsed = body && mg_read(connection, body, (size_t)length) == length &&
                  yajl_parse(parser, body, (size_t)length) == yajl_status_ok &&
                  yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    free(body);
    return parsed;
}

static yajl_gen add_text(yajl_gen json, const char *text)
{
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
    return json;
}

static void send_receipt(struct mg_connection *connection, const receipt *sum)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_map_open(json);
    yajl_gen_integer(add_text(json, "id"), sum->id);
    add_text(add_text(json, "currency"), sum->currency);
    add_text(add_text(json, "status"), "placed");
    yajl_gen_bool(add_text(json, "paid"), true);
    yajl_gen_integer(add_text(json, "items"), sum->items);
    yajl_gen_integer(add_text(json, "quantity"), sum->quantity);
    add_text(add_text(json, "message"), RECEIPT_MESSAGE);
    yajl_gen_map_close(json);

    const unsigned char *body;
    size_t length;
    yajl_gen_get_buf(json, &body, &length);
    char reply[1024];
    int size =
        snprintf(reply, sizeof reply,
                 "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s", length, body);
    mg_write(connection, reply, (size_t)size);
    yajl_gen_free(json);
}

static int on_request(struct mg_connection *connection)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    receipt sum = {.id = 1};
    if (request->query_string && strncmp(request->local_uri_raw, "/orders/", strlen("/orders/")) == 0) {
        sum.id = strtoll(request->local_uri_raw + strlen("/orders/"), NULL, 10);
        mg_get_var(request->query_string, strlen(request->query_string), "currency", sum.currency, sizeof sum.currency);
    } else if (!read_order(connection, request->content_length, &sum)) {
        mg_send_http_error(connection, 400, "%s", "not JSON");
        return 400;
    }
    send_receipt(connection, &sum);
    return 200;
}

int main(void)
{
    /* clang-format off */
    const char *options[] = {
        "listening_ports", "127.0.0.1:0",
        "enable_keep_alive", "yes",
        "keep_alive_timeout_ms", "30000",
        "tcp_nodelay", "1",
        "decode_url", "no",
        NULL,
    };
    /* clang-format on */
    mg_init_library(0);
    struct mg_context *server = mg_start(&(struct mg_callbacks){.begin_request = on_request}, NULL, options);
    struct mg_server_port port;
    if (!server || mg_get_server_ports(server, 1, &port) != 1)
        return EXIT_FAILURE;
    printf("listening on http://127.0.0.1:%d\n", port.port);
    fflush(stdout);
    return pause();
}
