/* Tells a private key by what its file holds, whatever the file is called. */
#ifndef ENGINE_WORKSPACE_KEYS_H
#define ENGINE_WORKSPACE_KEYS_H

#include "engine/workspace/workspace.h"

/*
 * The files that were found to hold no key, so that each command need not read the whole tree again. A file that
 * loses its slot to another is only read once more. A zeroed memo is empty, and any thread may use it.
 */
typedef struct keys_memo {
    _Atomic uint64_t keyless[1 << 18];
} keys_memo;

/* `status` is that of the regular file at the canonical `path`. */
bool keys_in_file(keys_memo *memo, const workspace *space, oa_str path, const struct stat *status);

#endif
