/* Cuts a reply's body into server-sent events. A body that is one JSON object instead counts as one event. */
#ifndef ENGINE_MODEL_UPSTREAM_EVENTS_H
#define ENGINE_MODEL_UPSTREAM_EVENTS_H

#include "oa/http.h"

/* `data` lasts until the callback returns. */
typedef bool event_handler(void *context, oa_str data, bool is_error, oa_error *error);

typedef struct event_reader {
    oa_lines lines;
    enum {
        EVENTS_UNDECIDED,
        EVENTS_STREAM,
        EVENTS_PLAIN_JSON
    } framing;
    oa_buf data;
    bool is_error;
    event_handler *on_event;
    void *context;
} event_reader;

/* The reader must not move afterwards. */
void event_reader_init(event_reader *reader, oa_arena *arena, event_handler *on_event, void *context);
bool event_reader_feed(event_reader *reader, oa_str bytes, oa_error *error);
bool event_reader_finish(event_reader *reader, oa_error *error);

#endif
