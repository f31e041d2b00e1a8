/* How far the store has followed the roots: for the operator, and before each query. */
#include "engine/base/timestamp.h"
#include "engine/journal/connection.h"
#include "engine/observe/git/internal.h"
#include "engine/observe/git/roots.h"

#include <inttypes.h>

typedef struct standing {
    observe_sweep sweep;
    sql *db;         /* NULL before the first sweep */
    bool has_strays; /* the store holds a repository that is no longer enrolled */
} standing;

static observe_repository describe(observe_root root, const git_repo *stored, const sweep_progress *progress)
{
    observe_repository entry = {.name = root.name, .path = root.path, .state = OBSERVE_REPOSITORY_STATE_WAITING};
    if (stored) {
        entry.state = stored->fault.ptr ? OBSERVE_REPOSITORY_STATE_FAILED : OBSERVE_REPOSITORY_STATE_SYNCED;
        entry.commits = stored->commits;
        entry.shallow = stored->tip.shallow;
        entry.synced_at = (oa_opt_int){.set = stored->synced_at.set, .value = stored->synced_at.value / MS_PER_SECOND};
        entry.fault = stored->fault;
    }
    if (oa_str_is(root.path, progress->path) && (!stored || progress->read < progress->to_read)) {
        entry.state = OBSERVE_REPOSITORY_STATE_READING;
        entry.read = progress->read;
        entry.to_read = progress->to_read;
    }
    return entry;
}

static bool read_repos(git_sweeper *self, oa_arena *arena, sql **db, git_repo_list *repos, oa_error *error)
{
    *repos = (git_repo_list){0};
    *db = git_store_open_reader(self->store_path, error);
    if (!*db)
        return error->kind == OA_ERROR_NOT_FOUND;
    *repos = git_store_repos(*db, arena);
    return sql_settle(*db, error);
}

/* The caller disconnects `now->db`, after a failure too. */
static bool take_stock(git_sweeper *self, oa_arena *arena, standing *now, oa_error *error)
{
    /* Progress comes first: if no sweep was under way then, the store holds all that was asked for. */
    pthread_mutex_lock(&self->lock);
    sweep_progress progress = self->progress;
    *now = (standing){.sweep.busy = progress.busy || self->wanted};
    pthread_mutex_unlock(&self->lock);

    observe_root_list roots;
    git_repo_list repos;
    if (!roots_load(self->home, arena, &roots, error) || !read_repos(self, arena, &now->db, &repos, error))
        return false;
    size_t enrolled = 0;
    for (size_t i = 0; i < roots.count; i++) {
        const git_repo *stored = git_find_repo(repos, roots.items[i]);
        enrolled += stored != NULL;
        OA_APPEND(arena, &now->sweep.repositories, describe(roots.items[i], stored, &progress));
    }
    now->has_strays = enrolled < repos.count;
    if (progress.fault.kind)
        now->sweep.fault = oa_str_copy(arena, oa_cstr(progress.fault.message));
    return true;
}

bool git_sweeper_status(git_sweeper *self, oa_arena *arena, observe_sweep *status, oa_error *error)
{
    standing now;
    bool known = take_stock(self, arena, &now, error);
    sql_disconnect(now.db);
    *status = now.sweep;
    return known;
}

static const observe_repository *first_untried(observe_repository_list repos)
{
    for (size_t i = 0; i < repos.count; i++)
        if (!repos.items[i].synced_at.set && !repos.items[i].fault.ptr)
            return &repos.items[i];
    return NULL;
}

static bool check_in_step(git_sweeper *self, const standing *now, oa_error *error)
{
    const observe_repository *untried = first_untried(now->sweep.repositories);
    if (untried || now->has_strays)
        git_sweeper_wake(self, false);
    if (now->sweep.repositories.count == 0)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "no repository is enrolled: run `conifer observe add DIR`");
    if (!untried && !now->has_strays)
        return true;
    if (now->sweep.fault.ptr)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the sweep failed: %s", now->sweep.fault.ptr);
    if (!untried)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "a removed repository is still being forgotten");
    if (untried->to_read == 0)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the first sweep of %s has not finished", untried->name.ptr);
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "the first sweep of %s has read %" PRId64 " of %" PRId64 " commits",
                   untried->name.ptr, untried->read, untried->to_read);
}

static oa_str warning_of(const observe_repository *repo, oa_arena *arena)
{
    if (repo->fault.ptr && repo->synced_at.set)
        return oa_str_format(arena, "%s is as it was at %s: %s", repo->name.ptr,
                             timestamp_format(repo->synced_at.value * MS_PER_SECOND, arena).ptr, repo->fault.ptr);
    if (repo->fault.ptr)
        return oa_str_format(arena, "%s has never been read: %s", repo->name.ptr, repo->fault.ptr);
    if (repo->shallow)
        return oa_str_format(arena, "%s is a shallow clone, so its older history is missing", repo->name.ptr);
    return (oa_str){0};
}

/* The view is as fresh as its stalest repository. */
static void add_source(surface_view *view, const observe_repository *repo, oa_arena *arena)
{
    OA_APPEND(arena, &view->sources, repo->name);
    oa_str warning = warning_of(repo, arena);
    if (warning.ptr)
        OA_APPEND(arena, &view->warnings, warning);
    int64_t synced_at = repo->synced_at.value * MS_PER_SECOND;
    if (repo->synced_at.set && (!view->synced_at.set || synced_at < view->synced_at.value))
        view->synced_at = oa_some_int(synced_at);
}

bool git_sweeper_view(void *sweeper, oa_arena *arena, surface_view *view, oa_error *error)
{
    standing now;
    bool ready = take_stock(sweeper, arena, &now, error) && check_in_step(sweeper, &now, error);
    view->db = now.db;
    if (!ready)
        return false;
    for (size_t i = 0; i < now.sweep.repositories.count; i++)
        add_source(view, &now.sweep.repositories.items[i], arena);
    if (!view->synced_at.set)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "%s", view->warnings.items[0].ptr);
    if (now.sweep.fault.ptr)
        OA_APPEND(arena, &view->warnings, oa_str_format(arena, "the last sweep failed: %s", now.sweep.fault.ptr));
    return true;
}
