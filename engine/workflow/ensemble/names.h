/* Building the sorted tables that ensemble_names_find() searches. */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_NAMES_H
#define ENGINE_WORKFLOW_ENSEMBLE_NAMES_H

#include "engine/workflow/ensemble/ensemble.h"

#define ENSEMBLE_MAX_NAME 128

typedef struct ensemble_name {
    oa_str name;
    size_t index;
} ensemble_name;

/* Equal names end up side by side, the lowest index first. */
void ensemble_names_sort(ensemble_names *names);

/* The name that `word` is probably a misspelling of; absent if none is close. */
oa_str ensemble_names_nearest(ensemble_names names, oa_str word);

/* Whether a template can spell it: letters, digits, '_' and '-', where any non-ASCII character counts as a letter. */
bool ensemble_name_is_valid(oa_str name);

#endif
