/* The tokens that a reply follows: a chat in its template, bare text, or the two sides of a gap. */
#ifndef ENGINE_MODEL_WORKER_PROMPT_H
#define ENGINE_MODEL_WORKER_PROMPT_H

#include "engine/model/worker/resident.h"

/* Whether the model has the tokens that mark a gap. */
bool prompt_can_infill(const resident *model);

/* OA_ERROR_TOO_LARGE if the prompt leaves no room for a reply. */
bool prompt_for(const resident *model, const worker_chat *chat, oa_arena *arena, token_list *prompt, oa_error *error);

#endif
