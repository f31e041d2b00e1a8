/* What the files of this folder share. */
#ifndef ENGINE_PENDING_QUEUE_H
#define ENGINE_PENDING_QUEUE_H

#include "engine/journal/arrears.h"
#include "engine/pending/store.h"

#define PENDING_LIFETIME MS_PER_HOUR

typedef struct hold {
    struct hold *next;
    char subject[];
} hold;

struct pending {
    journal *journal;
    wall_clock *clock;
    const workspace *workspace;
    pending_performer performer;
    arrears *half_done;

    pthread_mutex_t files; /* held from the look at a file until it is replaced */

    pthread_mutex_t lock; /* for the rest; never held while waiting for the journal */
    pthread_cond_t settled;
    uint64_t settlements;
    hold *holds;
    bool interrupted;
};

/* In a write: gives a change its next state, and adds that to the record of acts. */
void queue_move(pending *self, sql *db, change_record *change, tools_change_state state);

/* Ends a write that may have settled a change, and wakes those who wait. */
bool queue_commit(pending *self, sql *db, oa_error *error);

/* Expires what is overdue. No thread does this, so whoever looks at the queue does it first. */
bool queue_expire(pending *self, oa_error *error);

/* Settles what a crash left half done. */
bool queue_recover(pending *self, oa_error *error);

/* The same for one change whose outcome the journal could not take. `context` is the queue. */
arrears_payer queue_settle_late;

#endif
