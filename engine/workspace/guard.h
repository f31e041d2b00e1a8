/*
 * Guarded paths: the Host's home, .env files and private keys against reading and writing, and .git against writing.
 * A grant on a folder above does not open them. One that names them, or something in them, does.
 */
#ifndef ENGINE_WORKSPACE_GUARD_H
#define ENGINE_WORKSPACE_GUARD_H

#include "engine/grants/grants.h"
#include "engine/workspace/workspace.h"

typedef struct path_guard {
    const char *what;   /* as in "a private key"; NULL if the path is not guarded */
    size_t depth;       /* how much of the path a grant must spell out */
    oa_str alias;       /* the path as spelled through the link that guards it, which a grant may name instead */
    size_t alias_depth; /* how much of that */
} path_guard;

/* The guard that a path has by its spelling alone. `kind` is read or write. */
path_guard guard_by_name(const workspace *space, tools_grant_kind kind, oa_str path);

bool guard_allows(const tools_grants *grants, tools_grant_kind kind, oa_str path, path_guard guard);

#endif
