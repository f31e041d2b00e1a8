/* Ends a text before the first of some stop sequences, however it is cut into pieces. */
#ifndef ENGINE_MODEL_WORKER_STOPS_H
#define ENGINE_MODEL_WORKER_STOPS_H

#include "oa/buf.h"

/* Start one as `stop_filter filter = {.stops = stops, .text = {.arena = arena}}`. An empty sequence stops nothing. */
typedef struct stop_filter {
    oa_str_list stops;
    oa_buf text;
    size_t passed;
    oa_str stopped_by; /* absent until one has come */
} stop_filter;

/* The text that is now known to come before any stop. What may be the start of one is held back until `is_last`. */
oa_str stop_filter_feed(stop_filter *self, oa_str piece, bool is_last);

#endif
