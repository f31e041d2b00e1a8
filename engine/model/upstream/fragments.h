/* Puts tool calls together from their fragments, whether or not the server's ids and indexes can be trusted. */
#ifndef ENGINE_MODEL_UPSTREAM_FRAGMENTS_H
#define ENGINE_MODEL_UPSTREAM_FRAGMENTS_H

#include "engine/model/model.h"
#include "openai_types.h"

typedef struct partial_call {
    oa_opt_int index;
    oa_str id;
    oa_str name;
    oa_buf arguments;
} partial_call;

/* Start one as `call_fragments calls = {.arena = arena}`. */
typedef struct call_fragments {
    oa_arena *arena;
    OA_LIST_OF(partial_call);
} call_fragments;

/* Copies what it keeps. */
bool call_fragments_add(call_fragments *calls, const openai_upstream_call_fragment *fragment, oa_arena *scratch,
                        oa_error *error);

/* If the reply was `cut_short`, a call whose arguments are not whole is left out. */
model_tool_call_list call_fragments_finish(call_fragments *calls, bool cut_short);

#endif
