/*
 * Drops the <think> block that a reasoning model opens its reply with, and the white space around it, however the text
 * is cut into pieces. The same tag later in a reply is only text.
 */
#ifndef ENGINE_MODEL_REASONING_H
#define ENGINE_MODEL_REASONING_H

#include "oa/buf.h"

/* Start one as `reasoning_filter filter = {.held = {.arena = arena}}`. */
typedef struct reasoning_filter {
    enum {
        REASONING_UNDECIDED,
        REASONING_INSIDE,
        REASONING_JUST_ENDED,
        REASONING_OVER
    } state;
    size_t matched; /* bytes of the tag that is looked for */
    oa_buf held;    /* the start of the reply, until it is known to be no tag */
} reasoning_filter;

/* Appends to `out` what is now known to be the reply proper. */
void reasoning_filter_feed(reasoning_filter *filter, oa_str piece, oa_buf *out);
void reasoning_filter_finish(reasoning_filter *filter, oa_buf *out);

#endif
