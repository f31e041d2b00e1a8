/*
 * Walks the blocks that match a full-text query, with what the index knows of each.
 *
 * FTS5's own bm25() weighs words by the archive as it is now, so its scores move as the archive grows. Here the
 * statistics are an argument, and a later page can be ranked by those of the first.
 */
#ifndef ENGINE_ARCHIVE_MATCHES_H
#define ENGINE_ARCHIVE_MATCHES_H

#include "engine/archive/archive.h"

/* Valid only while it is visited. */
typedef struct match match;

typedef void match_visitor(void *context, match *found, int64_t block);

/* Visits the matches of an FTS5 expression among the blocks from `first` to `last`, in the order of their ids. */
void matches_visit(sql *db, oa_str expression, int64_t first, int64_t last, match_visitor *visit, void *context);

typedef struct match_statistics {
    double mean_length;     /* of a block, in words */
    oa_number_list weights; /* one for each phrase of the expression */
} match_statistics;

/* Those of the archive as it is now. It costs a walk for each phrase. */
match_statistics match_measure(match *found, oa_arena *arena);

/* BM25 as FTS5 gives it: lower is better. A block that cannot score `bar` or less may get any score above it. */
double match_score(match *found, const match_statistics *statistics, double bar);

/* Whether the block matches by that phrase of the expression, counting from 0. */
bool match_has_phrase(match *found, int phrase);

/* The twelve words that hold the most phrases, with each of those in [brackets], and `...` where text is left out. */
oa_str match_snippet(match *found, oa_arena *arena);

#endif
