/* No request to the recorder may carry a header's credential, under any member at any depth. */
#ifndef HANDLERS_RECORDER_CREDENTIALS_H
#define HANDLERS_RECORDER_CREDENTIALS_H

#include "oa/json.h"

/* Adds a violation for the first such key in `body`, which may be NULL, and tells whether there was one. */
bool credentials_find(const oa_json *body, oa_arena *arena, oa_violation_list *violations);

#endif
