/* Keeping a rack within its days and its bytes. */
#ifndef ENGINE_RECORDER_RETENTION_H
#define ENGINE_RECORDER_RETENTION_H

#include "engine/recorder/rack.h"

/*
 * Evicts, oldest first, from a rack that is open for writing, and gives the space back. Each session that loses
 * events keeps one `evicted` gap that spans them, until that is itself too old.
 */
bool retention_apply(rack *target, const recorder_terms *terms, int64_t now, oa_error *error);

#endif
