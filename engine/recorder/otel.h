/* Stored events in the terms of OpenTelemetry's GenAI conventions, and messages as plain text. */
#ifndef ENGINE_RECORDER_OTEL_H
#define ENGINE_RECORDER_OTEL_H

#include "engine/recorder/chain.h"
#include "engine/recorder/store.h"

/* All of a gap's line, and the start of a turn's. Lines point into what they were made from. */
recorder_line otel_line(const stored_event *event, oa_arena *arena);

void otel_add_turn(recorder_line *line, const host_recorder_turn_event *turn, const chain_input *input,
                   oa_arena *arena);

/* Its parts, each on a line of its own. A tool call reads name(arguments). */
oa_str message_text(const host_recorder_message *message, oa_arena *arena);

#endif
