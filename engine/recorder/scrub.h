/* Makes a turn fit to keep: every string redacted, and only then tool results cut to size. */
#ifndef ENGINE_RECORDER_SCRUB_H
#define ENGINE_RECORDER_SCRUB_H

#include "engine/recorder/redact.h"
#include "host_types.h"

#define SCRUB_PART_BYTES 16384

/* Changes the turn in place. False if the redactor gave up, and the turn must not be kept. */
bool scrub_turn(redactor *secrets, host_recorder_turn_event *turn, bool tool_io_full, oa_arena *arena);

#endif
