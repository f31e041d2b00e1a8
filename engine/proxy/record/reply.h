/* Putting a reply together from its bytes, whether it was streamed, whole or cut short. */
#ifndef ENGINE_PROXY_RECORD_REPLY_H
#define ENGINE_PROXY_RECORD_REPLY_H

#include "engine/proxy/record/messages.h"

/* Sets the turn's response_messages, finish_reasons, response_id and model_effective. */
void reply_assemble(dialect spoken, oa_str bytes, oa_arena *arena, host_recorder_turn_event *turn);

#endif
