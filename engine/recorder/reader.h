/*
 * Reads a rack in order of arrival, whether or not a Host is writing it. It holds no snapshot between pages, so a slow
 * reader keeps no evicted bytes on the disk. What it unseals stays in memory.
 */
#ifndef ENGINE_RECORDER_READER_H
#define ENGINE_RECORDER_READER_H

#include "engine/recorder/rack.h"

typedef struct rack_reader {
    rack source;
    store_filter filter;
    int64_t after_id;
    int64_t last_id; /* when it was opened */
    stored_event_list page;
    size_t position;
    oa_arena page_arena;
    size_t damaged; /* events that were passed over */
    oa_error failure;
} rack_reader;

/* A failure sticks until reader_close(), which must follow. `home` and `arena` outlive the reader. */
void reader_open(rack_reader *self, const char *home, oa_str rack_id, store_filter filter, oa_arena *arena);

/* The next sound event, which holds until the next call. NULL at the end. */
const stored_event *reader_next(rack_reader *self);

/* Decodes the turn of that event, for as long as it holds. False for a gap. */
bool reader_turn(rack_reader *self, const stored_event *event, host_recorder_turn_event *turn);

/* Checks the file's pages and indexes too, where a changed byte could hide a row without breaking a seal. */
void reader_verify(rack_reader *self);

/* False if the rack could not be read, or any of it was damaged. */
bool reader_close(rack_reader *self, oa_error *error);

#endif
