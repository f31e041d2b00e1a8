/* Reading a reply's usage, event by event. A whole reply counts as one event. */
#ifndef ENGINE_PROXY_METER_H
#define ENGINE_PROXY_METER_H

#include "engine/proxy/dialect.h"
#include "proxy_types.h"

/* Start one as `meter gauge = {.dialect = ...}`. */
typedef struct meter {
    dialect dialect;
    bool has_usage;
    bool finished; /* before that, usage is only a running total */
    proxy_usage counts;
} meter;

void meter_read(meter *self, const oa_json *event);

/* False unless the reply has reported all that it used. */
bool meter_total(const meter *self, proxy_usage *usage);

#endif
