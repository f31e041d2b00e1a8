#include "engine/base/log.h"
#include "engine/journal/connection.h"
#include "engine/observe/git/internal.h"
#include "engine/observe/git/roots.h"
#include "engine/observe/git/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const git_repo *git_find_repo(git_repo_list repos, observe_root root)
{
    for (size_t i = 0; i < repos.count; i++)
        if (oa_str_equal(repos.items[i].name, root.name) && oa_str_equal(repos.items[i].path, root.path))
            return &repos.items[i];
    return NULL;
}

static void report(void *context, int64_t read, int64_t to_read)
{
    git_sweeper *self = context;
    pthread_mutex_lock(&self->lock);
    self->progress.read = read;
    self->progress.to_read = to_read;
    pthread_mutex_unlock(&self->lock);
}

static void turn_to(git_sweeper *self, const char *path)
{
    pthread_mutex_lock(&self->lock);
    snprintf(self->progress.path, sizeof self->progress.path, "%s", path);
    self->progress.read = self->progress.to_read = 0;
    self->giving_up = self->stopping;
    pthread_mutex_unlock(&self->lock);
}

/* What was read before stays, and queries warn of its age. */
static bool record_fault(git_sweeper *self, git_repo repo, const oa_error *fault, oa_error *error)
{
    if (oa_str_is(repo.fault, fault->message))
        return true;
    log_warning("cannot sweep %s: %s", repo.path.ptr, fault->message);
    repo.fault = oa_cstr(fault->message);
    git_store_begin(self->db);
    git_store_put_repo(self->db, &repo);
    return git_store_end(self->db, true, error);
}

/* False only if the store failed. */
static bool sweep_repo(git_sweeper *self, git_repo before, bool thorough, oa_error *error)
{
    oa_arena arena = {0};
    git_sweep sweep = {
        .db = self->db,
        .source = {.path = before.path.ptr, .stop = &self->giving_up, .arena = &arena},
        .thorough = thorough,
        .report = report,
        .context = self,
    };
    git_repo after = before;
    after.synced_at = oa_some_int(clock_now(self->clock));
    after.fault = (oa_str){0};
    oa_error fault;
    turn_to(self, before.path.ptr);
    git_store_begin(self->db);
    bool swept = git_sweep_run(&sweep, &after, &fault);
    git_store_put_repo(self->db, &after);
    bool stored = git_store_end(self->db, swept, error);
    oa_arena_free(&arena);
    return stored && (swept || self->giving_up || record_fault(self, before, &fault, error));
}

static bool forget_others(git_sweeper *self, observe_root_list roots, oa_arena *arena, git_repo_list *kept,
                          oa_error *error)
{
    git_store_begin(self->db);
    git_repo_list stored = git_store_repos(self->db, arena);
    for (size_t i = 0; i < stored.count; i++) {
        size_t at = 0;
        while (at < roots.count && !git_find_repo((git_repo_list){&stored.items[i], 1, 0}, roots.items[at]))
            at++;
        if (at < roots.count)
            OA_APPEND(arena, kept, stored.items[i]);
        else
            git_store_remove_repo(self->db, stored.items[i].name);
    }
    return git_store_end(self->db, true, error);
}

static bool sweep_all(git_sweeper *self, bool thorough, oa_arena *arena, oa_error *error)
{
    observe_root_list roots;
    oa_error unusable; /* whoever asks for the status or a query is told */
    if (!roots_load(self->home, arena, &roots, &unusable) || (roots.count == 0 && access(self->store_path, F_OK) != 0))
        return true;
    if (!self->db)
        self->db = git_store_open_writer(self->store_path, error);
    git_repo_list repos = {0};
    if (!self->db || !forget_others(self, roots, arena, &repos, error))
        return false;
    for (size_t i = 0; i < roots.count && !self->stopping; i++) {
        const git_repo *known = git_find_repo(repos, roots.items[i]);
        git_repo fresh = {.name = roots.items[i].name, .path = roots.items[i].path};
        if (!sweep_repo(self, known ? *known : fresh, thorough, error))
            return false;
    }
    return true;
}

/* With the lock held, which it gives up meanwhile. */
static void sweep_once(git_sweeper *self)
{
    bool thorough = self->wanted_thorough;
    self->wanted = self->wanted_thorough = false;
    self->progress.busy = true;
    pthread_mutex_unlock(&self->lock);

    oa_arena arena = {0};
    oa_error fault = {0};
    if (!sweep_all(self, thorough, &arena, &fault) && strcmp(fault.message, self->progress.fault.message) != 0)
        log_error("%s", fault.message);
    oa_arena_free(&arena);

    pthread_mutex_lock(&self->lock);
    self->progress = (sweep_progress){.fault = fault};
}

static void *keep_sweeping(void *context)
{
    git_sweeper *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping) {
        int64_t due = clock_now(self->clock) + SWEEP_INTERVAL_MS;
        sweep_once(self);
        while (!self->wanted && !self->stopping && clock_wait_until(self->clock, &self->changed, &self->lock, due))
            continue;
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

git_sweeper *git_sweeper_open(const char *home, wall_clock *clock)
{
    git_sweeper *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->home = home;
    self->clock = clock;
    snprintf(self->store_path, sizeof self->store_path, "%s/observe.db", home);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    return self;
}

void git_sweeper_begin(git_sweeper *self)
{
    self->started = pthread_create(&self->thread, NULL, keep_sweeping, self) == 0;
    if (!self->started)
        log_error("cannot start the thread that sweeps repositories");
}

void git_sweeper_wake(git_sweeper *self, bool thorough)
{
    pthread_mutex_lock(&self->lock);
    self->wanted = true;
    self->wanted_thorough |= thorough;
    self->giving_up |= self->stopping;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

static void give_up_unless_enrolled(git_sweeper *self, observe_root_list roots)
{
    pthread_mutex_lock(&self->lock);
    bool enrolled = false;
    for (size_t i = 0; i < roots.count; i++)
        enrolled |= oa_str_is(roots.items[i].path, self->progress.path);
    self->giving_up |= !enrolled;
    pthread_mutex_unlock(&self->lock);
}

void git_sweeper_request(git_sweeper *self)
{
    oa_arena arena = {0};
    observe_root_list roots;
    oa_error unusable;
    if (roots_load(self->home, &arena, &roots, &unusable))
        give_up_unless_enrolled(self, roots);
    oa_arena_free(&arena);
    git_sweeper_wake(self, true);
}

void git_sweeper_close(git_sweeper *self)
{
    if (!self)
        return;
    self->stopping = true;
    git_sweeper_wake(self, false);
    if (self->started)
        pthread_join(self->thread, NULL);
    sql_disconnect(self->db);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}
