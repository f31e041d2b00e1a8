/* The check that a given value and a declared default share. */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_INPUTS_H
#define ENGINE_WORKFLOW_ENSEMBLE_INPUTS_H

#include "engine/workflow/ensemble/ensemble.h"

/* Why the input cannot take `value`, such as "must be a string, not a number". Absent if it can. */
oa_str ensemble_input_fault(const ensemble_input_table *declared, const oa_json *value, oa_arena *arena);

#endif
