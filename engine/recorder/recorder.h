/*
 * The flight recorder: racks of turns and gaps, each redacted, sealed, and kept under a grant. Any thread may use it.
 *
 * Its errors are OA_ERROR_DENIED for a write token that is not the rack's, OA_ERROR_CONFLICT for a disarmed rack,
 * OA_ERROR_BUSY when another Host is a rack's writer, and OA_ERROR_UNAVAILABLE when a key, a store or the redactor is
 * broken. A rack's id has passed rack_check_id().
 */
#ifndef ENGINE_RECORDER_RECORDER_H
#define ENGINE_RECORDER_RECORDER_H

#include "engine/journal/journal.h"
#include "host_types.h"

#define RECORDER_DEFAULT_DAYS 30
#define RECORDER_DEFAULT_MAX_BYTES (INT64_C(2) << 30)
#define RECORDER_DEFAULT_MIN_FREE_BYTES (INT64_C(256) << 20)
#define RECORDER_CONSENT_LINE "Prompts and replies in this rack are recorded on this machine."

typedef struct recorder recorder;

/* All that it points to outlives the recorder. */
typedef struct recorder_options {
    const char *home;
    journal *journal;
    wall_clock *clock;
    oa_opt_int min_free_bytes;
    oa_str_list secrets; /* the Host's own, to be redacted wherever they appear */
} recorder_options;

recorder *recorder_open(const recorder_options *options, oa_error *error);

/* Starts the thread that applies retention, and finishes any purge that a crash cut short. */
void recorder_begin(recorder *self);

/* Takes NULL. */
void recorder_close(recorder *self);

/* Arms a rack with a new write token, or disarms it, which works whatever else is broken. */
bool recorder_put_grant(recorder *self, oa_str rack_id, const host_recorder_grant_put *put, oa_arena *arena,
                        host_recorder_grant *grant, oa_error *error);

bool recorder_list(recorder *self, oa_arena *arena, host_recorder_rack_list *list, oa_error *error);

/* Whether the token is that of an armed rack. The time that it takes says nothing of the token. */
bool recorder_admit(recorder *self, oa_str write_token, oa_arena *arena, oa_error *error);

typedef struct recorder_batch {
    oa_str write_token;
    oa_str rack_id;
    oa_str session_key;
    oa_json_array events; /* not yet validated */
} recorder_batch;

/* True means that all that `result` counts is on the disk. Otherwise nothing was written. */
bool recorder_ingest(recorder *self, const recorder_batch *batch, oa_arena *arena, host_recorder_ingest_result *result,
                     oa_error *error);

/* A rack with neither a grant nor a store is OA_ERROR_NOT_FOUND. */
bool recorder_purge(recorder *self, oa_str rack_id, oa_str by, oa_arena *arena, host_recorder_purge_act *act,
                    oa_error *error);

/* The ids of racks with grants that `rack_id` may be a slip for, the likeliest first. */
oa_str_list recorder_suggest(recorder *self, oa_str rack_id, oa_arena *arena);

#endif
