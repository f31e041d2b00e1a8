/*
 * Importing conversations into an archive, and taking them out again.
 *
 * An import commits about every second, and each commit holds how far it has read, so one that is killed goes on from
 * there. Any number may run at once, in any process.
 */
#ifndef ENGINE_ARCHIVE_IMPORT_IMPORT_H
#define ENGINE_ARCHIVE_IMPORT_IMPORT_H

#include "engine/archive/archive.h"
#include "intake_types.h"
#include "transcripts_types.h"

/* The path of the source that stands for the Host's own tasks and runs. */
#define IMPORT_HOST_SOURCE "conifer:"

typedef struct import_progress {
    /* Called now and then, unless it is NULL, with the bytes that are done and all that there are. */
    void (*show)(void *context, int64_t done, int64_t total);
    void *context;
} import_progress;

/*
 * Imports files, and everything in folders. A file that cannot be read is a failure in the report, and so is one of
 * `paths` that holds no conversation, unless `is_following`. False means that the archive failed or was interrupted.
 */
typedef struct import_request {
    oa_str_list paths;
    bool is_following; /* the paths are whatever changed in a watched folder */
    import_progress progress;
} import_request;

bool import_paths(archive *store, const import_request *request, oa_arena *arena, intake_report *report,
                  oa_error *error);

/* Finds the origin of the first conversation at or under `path`, or fails with OA_ERROR_INVALID. It writes nothing. */
bool import_inspect(const archive *store, oa_str path, oa_str *origin, oa_error *error);

/* Archives tasks and runs of the Host's, and with them the caller's `position`, which a read gives back. */
bool import_work(archive *store, const transcripts_work *works, size_t count, int64_t position, oa_error *error);
int64_t import_work_position(sql *db);

/* Makes every session anew from its copy, all or nothing. Until then, readers see the archive as it was. */
bool import_rebuild(archive *store, import_progress progress, oa_arena *arena, intake_report *report, oa_error *error);

/* Removes sessions with their subagents and copies, for good, and lists the public ids of all that went. */
bool import_forget(archive *store, oa_str_list public_ids, oa_arena *arena, oa_str_list *forgotten, oa_error *error);

/* Lets the next import of their files bring forgotten sessions back. */
bool import_unforget(archive *store, oa_str_list public_ids, oa_error *error);

#endif
