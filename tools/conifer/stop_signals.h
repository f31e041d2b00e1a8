/* The signals that ask a program to stop. */
#ifndef TOOLS_CONIFER_STOP_SIGNALS_H
#define TOOLS_CONIFER_STOP_SIGNALS_H

#include <signal.h>

/* Blocks them, for the caller to wait for, and ignores SIGPIPE. Threads inherit the mask, so call it before any starts.
 */
sigset_t stop_signals_block(void);

#endif
