/* Prefix chains. A turn holds only its new messages, and names by its hash the prefix that they follow. */
#ifndef ENGINE_RECORDER_CHAIN_H
#define ENGINE_RECORDER_CHAIN_H

#include "host_types.h"
#include "recorder_types.h"

/* Start one as `chains links = {.rebuilds = ...}`. */
typedef struct chains {
    bool rebuilds; /* keeps every turn's messages, to give each later turn all of its input */
    void *tree;
    oa_arena arena;
} chains;

typedef struct chain_input {
    recorder_line_conifer_history history;
    host_recorder_message_list messages;
    size_t echoed; /* how many of the turn's new messages only repeat the reply before it */
} chain_input;

/* Takes each turn in order of arrival. The result points into `turn`, `arena` and the chains. */
chain_input chains_follow(chains *self, oa_str session_key, const host_recorder_turn_event *turn, oa_arena *arena);

void chains_free(chains *self);

#endif
