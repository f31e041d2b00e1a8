/* A request as a visit to the lab, which a hang-up ends. */
#ifndef HANDLERS_LAB_VISIT_H
#define HANDLERS_LAB_VISIT_H

#include "engine/lab/lab.h"
#include "handlers/handlers.h"
#include "host_server.h"
#include "oa/server.h"

static inline bool visitor_has_left(void *exchange)
{
    return oa_exchange_hung_up(exchange);
}

#define visit_of(call) ((lab_visit){host_of(call)->lab, {visitor_has_left, (call)->exchange}, (call)->arena})

#endif
