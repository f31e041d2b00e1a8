/*
 * The Host's thread that imports: what changes in the watched folders, what it is asked to ingest, and its own work as
 * that ends. At rest it sleeps in poll(). Any thread may call these.
 */
#ifndef ENGINE_ARCHIVE_IMPORT_WATCHER_H
#define ENGINE_ARCHIVE_IMPORT_WATCHER_H

#include "engine/archive/archive.h"
#include "engine/journal/journal.h"
#include "intake_types.h"

typedef struct watcher watcher;

/* What it is given outlives it. Nothing is read before watcher_begin(). */
watcher *watcher_open(archive *store, journal *history, const char *root, oa_error *error);
void watcher_begin(watcher *self);

/* Interrupts the archive, so that an import under way stops at its next commit. Takes NULL. */
void watcher_close(watcher *self);

/* Says that a task or a run is ending. `self` is the watcher. */
void watcher_notice_work(void *self);

/*
 * Queues what the inbox has under the last name of `path`. It fails with OA_ERROR_NOT_FOUND if there is no such thing,
 * OA_ERROR_INVALID if that holds no conversation, and OA_ERROR_BUSY if the queue is full.
 */
bool watcher_ingest(watcher *self, oa_str path, oa_arena *arena, intake_accepted *accepted, oa_error *error);

bool watcher_find_operation(watcher *self, oa_str id, oa_arena *arena, intake_operation *operation, oa_error *error);

intake_catchup watcher_catchup(const watcher *self);

#endif
