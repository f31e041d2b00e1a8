/* A rack on the disk: recorder/ID.db, the lock of its one writer beside it, and keys/ID. For one thread at a time. */
#ifndef ENGINE_RECORDER_RACK_H
#define ENGINE_RECORDER_RACK_H

#include "engine/recorder/store.h"
#include "host_types.h"

#include <sys/types.h>

typedef host_recorder_rack_list_racks_item_broken_reason rack_fault;
#define RACK_FAULT(name) HOST_RECORDER_RACK_LIST_RACKS_ITEM_BROKEN_REASON_##name

typedef struct rack {
    const char *home;
    oa_str id;
    const char *path;
    store store;      /* its `db` is NULL while it is closed */
    ino_t file;       /* that the store has open */
    int lock;         /* -1 unless it is held */
    rack_fault fault; /* why the last call failed */
} rack;

/* Whether it is rack_ and then up to 64 of a-z, 0-9 and '-'. Nothing else may be passed on as an id. */
bool rack_check_id(oa_str id, oa_error *error);

/* The racks that have a store, sorted. */
bool rack_list_stored(const char *home, oa_arena *arena, oa_str_list *ids, oa_error *error);

/* Touches no file. `home` and `arena` outlive it. */
rack rack_at(const char *home, oa_str id, oa_arena *arena);

bool rack_has_store(const rack *self);

/* Of the store, with its log. */
int64_t rack_size(const rack *self);

/* Becomes the rack's writer until rack_close(), or fails with OA_ERROR_BUSY. */
bool rack_lock(rack *self, oa_error *error);

/*
 * Makes `self->store` fit for writing, with a new key and file if there is no store. Call it before each use: it
 * notices a key or a file that has gone or been replaced. Fails with OA_ERROR_BUSY or OA_ERROR_UNAVAILABLE.
 */
bool rack_open_to_write(rack *self, oa_error *error);

/* Needs no lock, and creates nothing. */
bool rack_open_to_read(rack *self, oa_error *error);

/* Destroys the key and then removes the store, both if they exist. The caller is the writer. */
bool rack_shred(rack *self, bool *had_key, oa_error *error);

void rack_close(rack *self);

#endif
