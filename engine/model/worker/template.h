/* The model's chat template, which turns a conversation into its prompt. */
#ifndef ENGINE_MODEL_WORKER_TEMPLATE_H
#define ENGINE_MODEL_WORKER_TEMPLATE_H

#include "engine/model/worker/resident.h"

/* Absent, or why the model's own template cannot be used. */
oa_str template_warning(const resident *model);

/* Whether the model was trained on calls as we write them. */
bool template_knows_calls(const resident *model);

/* The text that the assistant's next message follows, for tokenizer_start(). */
oa_str template_render(const resident *model, const worker_chat *chat, oa_arena *arena);

#endif
