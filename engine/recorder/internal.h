/* The recorder, as its own files see it. */
#ifndef ENGINE_RECORDER_INTERNAL_H
#define ENGINE_RECORDER_INTERNAL_H

#include "engine/recorder/grant_store.h"
#include "engine/recorder/rack.h"
#include "engine/recorder/recorder.h"
#include "engine/recorder/redact.h"

/* A rack and its grant change only while its slot is held. */
typedef struct rack_slot {
    pthread_mutex_t lock;
    rack rack;
    rack_grant grant; /* as it stood when the slot was taken; a rack without one has the default terms and no id */
    oa_error setback; /* why the last batch was not written, until one is */
    struct rack_slot *next;
} rack_slot;

struct recorder {
    recorder_options options;
    redact_rules *rules;

    pthread_mutex_t lock; /* of what follows */
    oa_arena arena;
    rack_slot *slots;
    bool is_closing;
    pthread_cond_t closing;

    pthread_t sweeper;
    bool has_sweeper;
};

/* Waits for the rack's slot, and reads its grant into `arena`. NULL, with nothing held, if that fails. */
rack_slot *recorder_take(recorder *self, oa_str rack_id, oa_arena *arena, oa_error *error);
void recorder_release(rack_slot *slot);

/* Applies retention to a held rack that is open for writing. A failure is only logged. */
void recorder_trim(recorder *self, rack_slot *slot);

/* Finishes the purge of a held rack, if one has begun. */
bool recorder_finish_purge(recorder *self, rack_slot *slot, oa_error *error);

bool recorder_has_room(const recorder *self, const rack *target, oa_error *error);

#endif
