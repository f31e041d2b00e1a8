/*
 * A chat as plain turns. llama.cpp's templates know only the system, the user and the assistant, so the tools, their
 * calls and their results are written into those turns' text.
 */
#ifndef ENGINE_MODEL_WORKER_DIALOG_H
#define ENGINE_MODEL_WORKER_DIALOG_H

#include "worker_types.h"

/* A call is one line of JSON between these, each on a line of its own. Qwen, Hermes and SmolLM3 are trained on that. */
#define CALL_OPEN "<tool_call>"
#define CALL_CLOSE "</tool_call>"

typedef struct dialog_turn {
    worker_message_role role; /* never a tool's, and never the same as the turn before */
    oa_buf text;
} dialog_turn;

typedef struct dialog_turn_list {
    OA_LIST_OF(dialog_turn);
} dialog_turn_list;

typedef struct dialog_style {
    bool knows_calls; /* the model was trained on CALL_OPEN, and needs no examples */
    void (*add_text)(const void *context, oa_str text, oa_buf *out); /* appends any text that is not ours */
    const void *context;
} dialog_style;

dialog_turn_list dialog_compose(const worker_chat *chat, const dialog_style *style, oa_arena *arena);

#endif
