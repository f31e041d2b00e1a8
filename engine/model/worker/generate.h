/* One chat, from its prompt to the end of the reply. */
#ifndef ENGINE_MODEL_WORKER_GENERATE_H
#define ENGINE_MODEL_WORKER_GENERATE_H

#include "engine/model/worker/channel.h"
#include "engine/model/worker/resident.h"

/* Sends the text to `host` as it comes. */
bool generate(resident *model, const worker_chat *chat, channel *host, oa_arena *arena, worker_done *done,
              oa_error *error);

#endif
