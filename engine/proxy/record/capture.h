/* A call as the relay saw it, and the events that it becomes. The relay only copies bytes; the feed reads them. */
#ifndef ENGINE_PROXY_RECORD_CAPTURE_H
#define ENGINE_PROXY_RECORD_CAPTURE_H

#include "engine/proxy/bound.h"
#include "host_types.h"

/* Lives in its own arena. */
typedef struct capture {
    oa_arena arena;
    dialect dialect;
    oa_str request;
    oa_buf reply;
    bool overflowed;               /* the reply was too long to keep */
    host_recorder_turn_event turn; /* all but what the two bodies say, and its place in the session */
} capture;

OA_NEVER_NULL capture *capture_new(const model_call *call, int64_t now);
void capture_free(capture *self);

/* A piece of the reply, which came `offset_ms` after the call began. */
void capture_add(capture *self, oa_str bytes, int64_t offset_ms);

size_t capture_size(const capture *self);

/* The prefix that a turn's request ended with. */
typedef struct prefix {
    size_t count; /* of messages */
    char hash[65];
} prefix;

/* An agent may hold several conversations at once, so a chain remembers the last few turns. Start one zeroed. */
#define CHAIN_TIPS 16
typedef struct prefix_chain {
    prefix tips[CHAIN_TIPS];
    size_t added;
} prefix_chain;

/* The turn, with only the messages that follow the longest prefix that the chain knows. `tip` is for chain_extend(). */
host_recorder_turn_event capture_turn(const capture *self, const prefix_chain *chain, oa_arena *arena, prefix *tip);

/* Once the rack has the turn. */
void chain_extend(prefix_chain *chain, const prefix *tip);

#endif
