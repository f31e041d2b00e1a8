/* The messages of one turn, and how they shrink when the model's context is too small for them. */
#ifndef ENGINE_AGENT_CONVERSATION_H
#define ENGINE_AGENT_CONVERSATION_H

#include "engine/model/model.h"

typedef struct conversation_result {
    size_t message;
    oa_str tool;
    oa_str whole;
    size_t shown; /* how many of its bytes the model gets */
} conversation_result;

typedef struct conversation {
    oa_arena *arena;
    model_message_list messages;
    struct {
        OA_LIST_OF(conversation_result);
    } results;
} conversation;

/* `persona` may be absent. */
void conversation_begin(conversation *self, oa_str persona, bool has_tools, oa_str task, oa_arena *arena);

void conversation_add_calls(conversation *self, const model_reply *reply);
void conversation_add_result(conversation *self, const model_tool_call *call, oa_str text);

/*
 * Halves the longest tool results, and lists the tool of each one that was whole until now. False when none is worth
 * shortening. The persona, the task and the model's own words are never cut.
 */
bool conversation_shrink(conversation *self, oa_str_list *newly_cut);

#endif
