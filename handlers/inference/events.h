/* Server-sent events. */
#ifndef HANDLERS_INFERENCE_EVENTS_H
#define HANDLERS_INFERENCE_EVENTS_H

#include "oa/server.h"

/* Sends one at once, after the head if it is the first. `name` may be absent: `event_send(exchange, name, type,
 * &value)`. */
#define event_send(exchange, name, type, value) \
    event_send_value((exchange), (name), &type##_descriptor, (const type *){value})
void event_send_value(oa_exchange *exchange, oa_str name, const oa_type *type, const void *value);

/* Sends the `[DONE]` that ends OpenAI's streams, and returns the status. */
int event_send_done(oa_exchange *exchange);

#define EVENT_UNNAMED ((oa_str){0})

#endif
