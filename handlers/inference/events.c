#include "handlers/inference/events.h"

static void send_bytes(oa_exchange *exchange, oa_str event)
{
    if (oa_exchange_status(exchange) == 0) {
        oa_reply_header(exchange, "Cache-Control", OA_STR("no-store"));
        oa_reply_header(exchange, "X-Accel-Buffering", OA_STR("no")); /* or nginx would hold the events back */
    }
    oa_stream_send_bytes(exchange, 200, "text/event-stream", event);
}

void event_send_value(oa_exchange *exchange, oa_str name, const oa_type *type, const void *value)
{
    oa_arena scratch = {0};
    oa_buf event = {.arena = &scratch};
    if (name.ptr)
        oa_buf_printf(&event, "event: %.*s\n", OA_STR_ARG(name));
    oa_buf_puts(&event, "data: ");
    oa_encode(type, value, &event);
    oa_buf_puts(&event, "\n\n");
    send_bytes(exchange, oa_buf_str(&event));
    oa_arena_free(&scratch);
}

int event_send_done(oa_exchange *exchange)
{
    send_bytes(exchange, OA_STR("data: [DONE]\n\n"));
    return oa_exchange_status(exchange);
}
