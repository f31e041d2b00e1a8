/*
 * The ends of work that the journal could not take, as on a full disk. Each is tried again every second, so that
 * nothing shows as under way once there is room. What is left at the close, the next start recovers as after a crash.
 */
#ifndef ENGINE_JOURNAL_ARREARS_H
#define ENGINE_JOURNAL_ARREARS_H

#include "oa/error.h"

typedef struct arrears arrears;

/* Journals the end of `id`, on a thread of the arrears' own. */
typedef bool arrears_payer(void *context, oa_str id, oa_str reason, oa_arena *arena, oa_error *error);

OA_NEVER_NULL arrears *arrears_new(arrears_payer *pay, void *context);

/* Waits for a try that has begun. */
void arrears_free(arrears *self);

/* Copies both strings. Any thread may call it, whatever lock it holds. */
void arrears_add(arrears *self, oa_str id, const char *reason);

#endif
