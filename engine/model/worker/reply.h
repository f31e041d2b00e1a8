/* Reads what a model writes, piece by piece, into text and tool calls. */
#ifndef ENGINE_MODEL_WORKER_REPLY_H
#define ENGINE_MODEL_WORKER_REPLY_H

#include "engine/model/reasoning.h"
#include "worker_types.h"

#define REPLY_MAX_CALLS 16

typedef struct reply_reader {
    enum {
        REPLY_IN_TEXT,
        REPLY_IN_CALL,
        REPLY_AFTER_CALL,
        REPLY_ENDED
    } state;
    bool has_tools;
    reasoning_filter reasoning;
    oa_buf text;
    size_t text_taken;
    oa_buf call; /* the call under way, or what has come after the last */
    worker_call_list calls;
} reply_reader;

reply_reader reply_reader_start(bool has_tools, oa_arena *arena);

/*
 * Takes one token's bytes. At either end of a call, `*instead` is the text that the model must go on from in place of
 * that token, so that the tags always stand as it was shown; otherwise it is absent.
 */
bool reply_reader_feed(reply_reader *self, oa_str piece, oa_str *instead, oa_error *error);

/* Lets go of the text that was held back. A half-written call or character is dropped. */
void reply_reader_finish(reply_reader *self);

/* Whether the reply does nothing but make a call that the chat's last messages have just answered. */
bool reply_reader_only_repeats(const reply_reader *self, worker_message_list messages);

/* The text that is new since the last time, but for the start of a character or of what may be a call. */
oa_str reply_reader_take_text(reply_reader *self);

#endif
