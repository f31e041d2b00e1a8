/* How git is run, for history.c and log.c. */
#ifndef ENGINE_OBSERVE_GIT_COMMAND_H
#define ENGINE_OBSERVE_GIT_COMMAND_H

#include "engine/base/process.h"
#include "engine/observe/git/history.h"

/* `words`, which end with NULL, follow `git` and the options that hold it in check. */
process_command history_command(const history *self, const char *const *words);

/* Fails with what git wrote to its standard error. */
bool history_fail(oa_str complaint, process_exit exit, oa_error *error);

#endif
