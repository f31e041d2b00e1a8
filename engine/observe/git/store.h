/* observe.db: what the sweeps have read. All of it can be read from git again. Failures stick, as in sql.h. */
#ifndef ENGINE_OBSERVE_GIT_STORE_H
#define ENGINE_OBSERVE_GIT_STORE_H

#include "engine/journal/sql.h"
#include "engine/observe/git/history.h"

/* The one connection that writes; it creates the file. `path` outlives it. End either kind with sql_disconnect(). */
sql *git_store_open_writer(const char *path, oa_error *error);

/* A read-only connection that sees one moment. A store that does not exist yet is OA_ERROR_NOT_FOUND. */
sql *git_store_open_reader(const char *path, oa_error *error);

void git_store_begin(sql *db);

/* Commits, unless the store has failed or `keep` is false. Only the first of those is an error. */
bool git_store_end(sql *db, bool keep, oa_error *error);

typedef struct git_repo {
    oa_str name;
    oa_str path;
    history_tip tip;
    int64_t commits;
    oa_opt_int synced_at; /* unset until a sweep has succeeded */
    oa_str fault;         /* of the last sweep */
} git_repo;

typedef struct git_repo_list {
    OA_LIST_OF(git_repo);
} git_repo_list;

git_repo_list git_store_repos(sql *db, oa_arena *arena);
void git_store_put_repo(sql *db, const git_repo *repo);
void git_store_remove_repo(sql *db, oa_str name);

/* Removes each commit for which `keeps` is false. */
void git_store_prune(sql *db, oa_str repo, bool (*keeps)(void *context, oa_str lineage), void *context);
void git_store_add_commit(sql *db, oa_str repo, const history_commit *commit);

/* Everyone who has signed a commit as its author, and who each was last taken to be. */
void git_store_people(sql *db, oa_str repo, oa_arena *arena, history_person_list *signers,
                      history_person_list *authors);
void git_store_remap(sql *db, oa_str repo, history_person signer, history_person author);

#endif
