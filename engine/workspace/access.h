/*
 * Which paths a set of grants opens.
 *
 * Some paths are guarded: the Host's home, .env files and private keys against reading and writing, and .git against
 * writing. A grant on a folder above does not open them. One that names them, or something in them, does.
 */
#ifndef ENGINE_WORKSPACE_ACCESS_H
#define ENGINE_WORKSPACE_ACCESS_H

#include "engine/grants/grants.h"
#include "engine/workspace/workspace.h"

typedef struct access_guard {
    const char *what; /* as in "a private key"; NULL if the path is not guarded */
    size_t depth;     /* how much of the path a grant must spell out */
} access_guard;

typedef struct access_inode {
    dev_t device;
    ino_t number;
} access_inode;

/* Remembers which files are secrets under other names. Start one as `{.workspace = ..., .arena = ...}`. */
typedef struct access_survey {
    const workspace *workspace;
    oa_arena *arena;
    bool taken;
    struct {
        OA_LIST_OF(access_inode);
    } secrets;
} access_survey;

/* The guard that a path has by its spelling alone. `kind` is read or write. */
access_guard access_guard_by_name(const workspace *space, tools_grant_kind kind, oa_str path);

/* The guard on a canonical path: by its name, by what the file holds, or by another hard link to it. */
access_guard access_guard_of(access_survey *survey, tools_grant_kind kind, oa_str path);

/* Walks the whole workspace now, so that the file behind a symbolic link such as .env is guarded too. */
void access_take_survey(access_survey *survey);

bool access_allows(const tools_grants *grants, tools_grant_kind kind, oa_str path, access_guard guard);

#endif
