/* civetweb gives its threads 100 KB of stack, and has no option for more. A handler that overflows it kills the
 * process. */
#ifndef OA_STACK_H
#define OA_STACK_H

#include "oa/base.h"

/* While this is on, the threads that the calling thread starts get 8 MiB, whatever size it asks for. */
void oa_stack_enlarge(bool on);

#endif
