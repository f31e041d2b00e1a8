/* Small text files with an entry to a line. White space parts an entry's words, and a # starts a comment. */
#ifndef CODEGEN_LOAD_LISTING_H
#define CODEGEN_LOAD_LISTING_H

#include "codegen/load/sources.h"

typedef struct listing_entry {
    oa_str_list words; /* at least one, each ending in a NUL */
    position at;
} listing_entry;

typedef struct listing {
    OA_LIST_OF(listing_entry);
} listing;

/* "-" is standard input. False after reporting an error. */
bool listing_read(sources *from, const char *path, listing *entries);

oa_str_list listing_first_words(listing entries, oa_arena *arena);

#endif
