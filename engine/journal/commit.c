/*
 * Writing, with group commit.
 *
 * Writers take turns on the one connection, each on its own thread. One that finds nobody waiting commits. Otherwise
 * it leaves the transaction open and rides along: the last in line commits for all, with one fsync. Each writer after
 * the first works inside a savepoint, so that its failure undoes its own work alone.
 */
#include "engine/journal/internal.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

/* Bounds how long a rider waits under a steady stream of writers. */
#define MAX_BATCH 64

typedef struct rider {
    struct rider *next;
    sem_t settled;
    bool committed;
    oa_error *error;
} rider;

sql *journal_write(journal *self)
{
    self->queued++;
    pthread_mutex_lock(&self->write_lock);
    self->queued--;
    sql_run(self->writer, self->riders ? "SAVEPOINT turn" : "BEGIN IMMEDIATE");
    self->batch_size++;
    return self->writer;
}

static bool in_transaction(const sql *db)
{
    return !sqlite3_get_autocommit(db->handle);
}

static void roll_back(sql *db)
{
    oa_error ignored;
    if (in_transaction(db))
        sql_run(db, "ROLLBACK");
    sql_settle(db, &ignored);
}

/* Tells every rider how the transaction ended. `failure` is NULL after a commit. */
static void end_batch(journal *self, const oa_error *failure)
{
    if (failure)
        roll_back(self->writer);
    for (rider *waiting = self->riders, *next; waiting; waiting = next) {
        next = waiting->next;
        waiting->committed = !failure;
        if (failure)
            *waiting->error = *failure;
        sem_post(&waiting->settled);
    }
    self->riders = NULL;
    self->batch_size = 0;
}

/* Keeps or undoes this writer's work. Some failures, such as a full disk, take the whole transaction with them. */
static bool end_turn(journal *self, oa_error *error)
{
    sql *db = self->writer;
    bool succeeded = sql_settle(db, error);
    if (!succeeded && (!self->riders || !in_transaction(db))) {
        end_batch(self, error);
        return false;
    }
    if (!self->riders)
        return true;
    if (!succeeded)
        sql_run(db, "ROLLBACK TO turn");
    sql_run(db, "RELEASE turn");
    if (sql_settle(db, error))
        return succeeded;
    end_batch(self, error);
    return false;
}

static void commit_unless_others_follow(journal *self)
{
    if (!self->riders || (self->queued > 0 && self->batch_size < MAX_BATCH))
        return;
    oa_error failure;
    sql_run(self->writer, "COMMIT");
    end_batch(self, sql_settle(self->writer, &failure) ? NULL : &failure);
}

bool journal_commit(journal *self, oa_error *error)
{
    rider me = {.error = error};
    sem_init(&me.settled, 0, 0);
    bool riding = end_turn(self, error);
    if (riding) {
        me.next = self->riders;
        self->riders = &me;
    }
    commit_unless_others_follow(self);
    pthread_mutex_unlock(&self->write_lock);

    if (riding)
        TEMP_FAILURE_RETRY(sem_wait(&me.settled));
    sem_destroy(&me.settled);
    return me.committed;
}
