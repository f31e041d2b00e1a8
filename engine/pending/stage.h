/* The toolbox's side of the queue: putting changes in, seeing through them, and carrying them out. */
#ifndef ENGINE_PENDING_STAGE_H
#define ENGINE_PENDING_STAGE_H

#include "engine/pending/pending.h"
#include "engine/workspace/workspace.h"

/* Either `path` or `action` is set. */
typedef struct pending_proposal {
    oa_str session;
    oa_str tool;
    oa_str summary;
    oa_str path;           /* canonical */
    workspace_file before; /* from pending_read() */
    oa_str after;          /* absent to remove the file */
    const tools_action *action;
} pending_proposal;

typedef struct pending_ticket {
    oa_str id;
    bool in_doubt;
} pending_ticket;

bool pending_stage(pending *self, const pending_proposal *proposal, oa_arena *arena, pending_ticket *ticket,
                   oa_error *error);

/* A file as it would be if all that the session has staged were approved. */
bool pending_read(pending *self, oa_str session, oa_str path, oa_arena *arena, workspace_file *file, oa_error *error);

typedef struct pending_path {
    oa_str path;
    bool removed;
} pending_path;

typedef struct pending_path_list {
    OA_LIST_OF(pending_path);
} pending_path_list;

/* The files that the session's staged changes touch, each once. */
bool pending_paths(pending *self, oa_str session, oa_arena *arena, pending_path_list *paths, oa_error *error);

/* The Host that approves may have fewer grants than the one that staged, so both of these check again. */
typedef struct pending_performer {
    void *context;
    bool (*may_write)(void *context, oa_str path, oa_arena *arena, oa_error *error);
    /* Sets `ok`, `output` and `in_doubt`. Fails if it never began, or with OA_ERROR_CANCELLED if it was cut short. */
    bool (*perform)(void *context, const tools_action *action, oa_arena *arena, tools_outcome *outcome,
                    oa_error *error);
} pending_performer;

/* Once, before any approval. */
void pending_set_performer(pending *self, pending_performer performer);

#endif
