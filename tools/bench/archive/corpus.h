/* Seeded Claude Code logs of about 100 KB each, whose words follow Zipf's law. */
#ifndef BENCH_ARCHIVE_CORPUS_H
#define BENCH_ARCHIVE_CORPUS_H

#include "oa/str.h"

#define CORPUS_WORDS 30000

typedef struct corpus {
    int64_t bytes;
    int64_t sessions;
    int64_t blocks;
    int64_t blocks_with[CORPUS_WORDS]; /* each word, by its rank */
} corpus;

/* Writes at least `bytes` into a new folder. Logs from different seeds share their words, and no id. */
void corpus_write(corpus *self, const char *folder, int64_t bytes, unsigned seed);

/* The word of this rank, from 0 for the most frequent. */
oa_str corpus_word(size_t rank, oa_arena *arena);

#endif
