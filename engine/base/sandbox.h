/*
 * The sandbox: bubblewrap, around a command for the process module.
 *
 * A program inside has no network, no capabilities and no sight of other processes, and it dies with the Host along
 * with all that it started. It sees the system's programs and libraries read-only, an empty /tmp, and its mounts. Its
 * environment is PATH, HOME (/tmp), LANG and the command's `env`, and nothing of the Host's.
 */
#ifndef ENGINE_BASE_SANDBOX_H
#define ENGINE_BASE_SANDBOX_H

#include "engine/base/process.h"

/* Remembers whether bubblewrap works here. Any thread may use it. */
typedef struct sandbox sandbox;

sandbox *sandbox_new(void);
void sandbox_free(sandbox *self);

/* Tries it, the first time that anyone asks. If not, OA_ERROR_UNAVAILABLE says why and how to fix it. */
bool sandbox_works(sandbox *self, oa_error *error);

typedef enum sandbox_access {
    SANDBOX_READ,
    SANDBOX_WRITE,
    SANDBOX_MASK, /* a folder looks empty, and a file cannot be opened; deeper mounts still show through */
} sandbox_access;

/* A symbolic link could lead anywhere, so a path to read or write may hold none. A mask covers what it leads to. */
typedef struct sandbox_mount {
    sandbox_access access;
    const char *path; /* absolute, and the same inside; one that does not exist is left out */
} sandbox_mount;

/* The order does not count: a deeper path beats a shallower one, and on one path MASK beats WRITE beats READ. */
typedef struct sandbox_policy {
    struct {
        OA_LIST_OF(sandbox_mount);
    } mounts;
    bool network; /* shares the Host's */
    bool nests;   /* the program starts sandboxes of its own */
} sandbox_policy;

/* Past this many mounts sandbox_wrap() answers OA_ERROR_TOO_LARGE. */
#define SANDBOX_MAX_MOUNTS 2000

void sandbox_add(sandbox_policy *policy, sandbox_access access, const char *path, oa_arena *arena);

/* Rewrites `command` to run inside. Fails as sandbox_works() does. A missing program shows as exit status 1. */
bool sandbox_wrap(sandbox *self, const sandbox_policy *policy, process_command *command, oa_arena *arena,
                  oa_error *error);

#endif
