/* The models that can be pulled by name. */
#ifndef ENGINE_MODEL_PULL_CATALOG_H
#define ENGINE_MODEL_PULL_CATALOG_H

#include "oa/str.h"

typedef struct catalog_entry {
    const char *name;
    const char *source; /* OWNER/REPO[:FILE] */
    const char *summary;
    bool is_default; /* a pull with no name takes the first of these that it can get */
} catalog_entry;

/* Ends with {0}. */
extern const catalog_entry catalog[];

/* In any case. NULL if there is none. */
const catalog_entry *catalog_find(oa_str name);

#endif
