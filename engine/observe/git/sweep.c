/*
 * A commit is known by its lineage: its id and its parents. What the store has and git no longer lists was rewritten
 * away. The edge of a shallow clone has no parents and seems to add every file, so it is read again once it has some.
 */
#include "engine/observe/git/sweep.h"

#include <stdlib.h>

typedef struct comparison {
    oa_str_list listed; /* in git's order, which it reads fastest */
    const oa_str **sorted;
    bool *stored; /* for each of `listed` */
} comparison;

static int compare_lineages(const void *a, const void *b)
{
    return oa_str_compare(**(const oa_str *const *)a, **(const oa_str *const *)b);
}

static bool is_listed(void *context, oa_str lineage)
{
    comparison *self = context;
    const oa_str *key = &lineage;
    const oa_str **found = bsearch(&key, self->sorted, self->listed.count, sizeof key, compare_lineages);
    if (found)
        self->stored[*found - self->listed.items] = true;
    return found != NULL;
}

/* Drops the stored commits that are not listed, and gives the listed ones that are not stored. */
static oa_str_list reconcile(const git_sweep *self, const git_repo *repo, oa_str_list listed)
{
    oa_arena *arena = self->source.arena;
    comparison both = {
        .listed = listed,
        .sorted = OA_NEW_ARRAY(arena, const oa_str *, listed.count),
        .stored = OA_NEW_ARRAY(arena, bool, listed.count),
    };
    for (size_t i = 0; i < listed.count; i++)
        both.sorted[i] = &listed.items[i];
    qsort(both.sorted, listed.count, sizeof *both.sorted, compare_lineages);
    git_store_prune(self->db, repo->name, is_listed, &both);

    oa_str_list missing = {0};
    for (size_t i = 0; i < listed.count; i++)
        if (!both.stored[i])
            OA_APPEND(arena, &missing, listed.items[i]);
    return missing;
}

typedef struct intake {
    const git_sweep *sweep;
    oa_str repo;
    int64_t read;
    int64_t to_read;
} intake;

static bool take_commit(void *context, const history_commit *commit)
{
    intake *self = context;
    git_store_add_commit(self->sweep->db, self->repo, commit);
    self->sweep->report(self->sweep->context, ++self->read, self->to_read);
    return !sql_failed(self->sweep->db);
}

static bool update_commits(const git_sweep *self, git_repo *repo, oa_error *error)
{
    oa_str_list listed;
    if (!history_list(&self->source, repo->tip.sha, &listed, error))
        return false;
    oa_str_list missing = repo->commits > 0 ? reconcile(self, repo, listed) : listed;
    repo->commits = (int64_t)listed.count;
    intake taking = {.sweep = self, .repo = repo->name, .to_read = (int64_t)missing.count};
    self->report(self->context, 0, taking.to_read);
    return history_read(&self->source, missing, take_commit, &taking, error);
}

/* .mailmap can change without a commit, and it applies to all of history. */
static bool update_authors(const git_sweep *self, const git_repo *repo, oa_error *error)
{
    history_person_list signers, before, now;
    git_store_people(self->db, repo->name, self->source.arena, &signers, &before);
    if (!history_map(&self->source, signers, &now, error))
        return false;
    for (size_t i = 0; i < signers.count; i++)
        if (!oa_str_equal(before.items[i].name, now.items[i].name) ||
            !oa_str_equal(before.items[i].email, now.items[i].email))
            git_store_remap(self->db, repo->name, signers.items[i], now.items[i]);
    return true;
}

bool git_sweep_run(const git_sweep *self, git_repo *repo, oa_error *error)
{
    history_tip before = repo->tip;
    if (!history_find_tip(&self->source, &repo->tip, error) || !update_authors(self, repo, error))
        return false;
    bool may_differ = self->thorough || before.shallow || repo->tip.shallow || !oa_str_equal(before.sha, repo->tip.sha);
    return !may_differ || update_commits(self, repo, error);
}
