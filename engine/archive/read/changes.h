/* What has changed among the imported sessions. No log is kept: each session knows the commit that last changed it. */
#ifndef ENGINE_ARCHIVE_READ_CHANGES_H
#define ENGINE_ARCHIVE_READ_CHANGES_H

#include "browse_types.h"
#include "engine/archive/archive.h"

typedef struct changes_reader {
    archive *store;
    unsigned kinds;     /* bit N set: keep the browse_event_kind N */
    int64_t since;      /* the last id that was read */
    int64_t generation; /* for archive_wait() */
} changes_reader;

/* `kinds` has commas between, and is absent or blank for all. */
bool changes_choose_kinds(changes_reader *self, oa_str kinds, oa_error *error);

/* The events after `since`, which it moves on. */
bool changes_read(changes_reader *self, oa_arena *arena, browse_event_page *page, oa_error *error);

#endif
