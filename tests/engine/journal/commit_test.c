/* Durability and group commit, seen from the system calls and across kill -9. */
#include "engine/journal/internal.h"
#include "tests/support/test.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define WRITERS 8

static wall_clock now;
static journal *store;
static _Atomic int syncs;
static _Atomic bool disk_is_broken;

/* SQLite calls this one in place of the C library's. */
int fdatasync(int fildes)
{
    syncs++;
    errno = EIO;
    return disk_is_broken ? -1 : (int)syscall(SYS_fdatasync, fildes);
}

static void set_up(void)
{
    static const char *const steps[] = {"CREATE TABLE numbers (n INTEGER PRIMARY KEY)"};
    oa_error error;
    store = journal_open(".", &now, &error);
    assert_ok(store && journal_migrate(store, "numbers", steps, 1, &error), error);
    syncs = 0;
}

static void tear_down(void)
{
    journal_close(store);
}

static int64_t read_number(const char *query)
{
    oa_error error;
    sql *db = journal_read(store);
    int64_t number = sql_number(db, query);
    assert_ok(journal_end(db, &error), error);
    return number;
}

typedef struct writer {
    pthread_t thread;
    int number;
    bool gives_up;
    bool committed;
    int syncs_before_return;
    oa_error error;
} writer;

static void *write_number(void *argument)
{
    writer *self = argument;
    sql *db = journal_write(store);
    sql_run(db, "INSERT INTO numbers VALUES (?)", self->number);
    if (self->gives_up)
        sql_fail(db, OA_ERROR_CONFLICT, "gave up");
    self->committed = journal_end(db, &self->error);
    self->syncs_before_return = syncs;
    return NULL;
}

/* Holds the journal until every writer waits for it, so that they all overlap. */
static void write_together(writer *writers)
{
    sql *db = journal_write(store);
    for (int i = 0; i < WRITERS; i++) {
        writers[i].number = 1 << i;
        ck_assert_int_eq(pthread_create(&writers[i].thread, NULL, write_number, &writers[i]), 0);
    }
    while (store->queued < WRITERS)
        sched_yield();
    journal_end(db, &(oa_error){0});
    for (int i = 0; i < WRITERS; i++)
        pthread_join(writers[i].thread, NULL);
}

START_TEST(a_lone_write_costs_one_sync_and_an_empty_one_none)
{
    writer alone = {.number = 1};
    write_number(&alone);
    ck_assert(alone.committed);
    ck_assert_int_eq(alone.syncs_before_return, 1);
    assert_ok(journal_end(journal_write(store), &alone.error), alone.error);
    ck_assert_int_eq(syncs, 1);
}
END_TEST

START_TEST(overlapping_writers_share_one_sync_and_none_returns_before_it)
{
    writer writers[WRITERS] = {0};
    write_together(writers);
    for (int i = 0; i < WRITERS; i++)
        ck_assert(writers[i].committed && writers[i].syncs_before_return == 1);
    ck_assert_int_eq(read_number("SELECT sum(n) FROM numbers"), 0xff);
}
END_TEST

static const int quitters[] = {0x01, 0x80, 0x5a, 0xff};

START_TEST(a_writer_that_fails_undoes_its_own_work_alone)
{
    writer writers[WRITERS] = {0};
    for (int i = 0; i < WRITERS; i++)
        writers[i].gives_up = quitters[_i] & 1 << i;
    write_together(writers);
    for (int i = 0; i < WRITERS; i++)
        ck_assert(writers[i].committed != writers[i].gives_up);
    ck_assert_int_eq(read_number("SELECT sum(n) FROM numbers"), 0xff - quitters[_i]);
}
END_TEST

START_TEST(a_failed_sync_fails_every_writer_and_the_journal_recovers)
{
    writer writers[WRITERS] = {0};
    disk_is_broken = true;
    write_together(writers);
    disk_is_broken = false;
    for (int i = 0; i < WRITERS; i++) {
        ck_assert(!writers[i].committed);
        assert_contains(writers[i].error.message, "disk I/O error");
    }
    write_number(&writers[1]);
    ck_assert_int_eq(read_number("SELECT sum(n) FROM numbers"), 2);
}
END_TEST

/* Tells the pipe of each id once it is acknowledged. */
static void *mint_forever(void *pipe_end)
{
    for (oa_arena arena = {0};; oa_arena_reset(&arena)) {
        sql *db = journal_write(store);
        int64_t number = journal_id_number(journal_next_id(db, 'n', &arena), 'n');
        sql_run(db, "INSERT INTO numbers VALUES (?)", number);
        if (!journal_end(db, &(oa_error){0}) || write(*(int *)pipe_end, &number, sizeof number) < 0)
            _exit(1);
    }
}

static pid_t start_minting(int pipe_end)
{
    pid_t pid = fork();
    if (pid != 0)
        return pid;
    store = journal_open(".", &now, &(oa_error){0});
    for (int i = 0; i < WRITERS; i++)
        pthread_create(&(pthread_t){0}, NULL, mint_forever, &pipe_end);
    for (;;)
        pause();
}

START_TEST(what_was_acknowledged_survives_kill_9)
{
    for (int round = 1; round <= 5; round++) {
        tear_down();
        int ends[2];
        ck_assert_int_eq(pipe(ends), 0);
        pid_t pid = start_minting(ends[1]);
        close(ends[1]);
        int64_t number, highest = 0, count = 0;
        while (read(ends[0], &number, sizeof number) == sizeof number) {
            highest = number > highest ? number : highest;
            if (++count == 17 * round)
                kill(pid, SIGKILL);
        }
        close(ends[0]);
        waitpid(pid, NULL, 0);

        set_up();
        ck_assert_int_ge(count, 17 * round);
        ck_assert_int_ge(read_number("SELECT max(n) FROM numbers"), highest);
        ck_assert_int_eq(read_number("SELECT max(n) - count(*) FROM numbers"), 0);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("commit");
    TCase *tests = test_case(suite, "commit");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_lone_write_costs_one_sync_and_an_empty_one_none);
    tcase_add_test(tests, overlapping_writers_share_one_sync_and_none_returns_before_it);
    tcase_add_loop_test(tests, a_writer_that_fails_undoes_its_own_work_alone, 0, OA_COUNT(quitters));
    tcase_add_test(tests, a_failed_sync_fails_every_writer_and_the_journal_recovers);
    tcase_add_test(tests, what_was_acknowledged_survives_kill_9);
    return suite;
}
