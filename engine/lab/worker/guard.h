/*
 * Watches users' code. When it crashes, hangs, or makes a system call that computing has no use for, the guard writes
 * that code's last words to the Host and ends the worker. The sandbox is what keeps the code from doing harm; the guard
 * makes the attempt fail, and says whose it was.
 *
 * Signals and system call filters belong to a whole process, so there is one guard, and it never stops.
 */
#ifndef ENGINE_LAB_WORKER_GUARD_H
#define ENGINE_LAB_WORKER_GUARD_H

#include "oa/error.h"

typedef enum guard_fault {
    GUARD_BAD_ACCESS,
    GUARD_BAD_INSTRUCTION,
    GUARD_BAD_DIVISION,
    GUARD_ABORTED,
    GUARD_EXITED,
    GUARD_HUNG,
    GUARD_TRESPASSED,
    GUARD_FAULT_COUNT,
} guard_fault;

typedef struct guard_suspect {
    oa_str last_words[GUARD_FAULT_COUNT]; /* made beforehand, since a signal handler can make nothing */
    bool is_loading;                      /* and so may open its own file */
} guard_suspect;

/* Last words go to the descriptor `host`. Starting again does nothing. */
bool guard_start(int host, oa_error *error);

/* Around the suspect's code, on each thread that runs it. More `work`, in multiplications, gets more time. */
void guard_enter(const guard_suspect *suspect, int64_t work);
void guard_leave(void);

/* Code that spoils memory may crash the worker later, so the last to run stays under suspicion until this. */
void guard_acquit(void);

#endif
