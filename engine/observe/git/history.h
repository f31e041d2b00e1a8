/*
 * Reads a repository through the `git` program. Whatever the repository's config says, git starts no other program,
 * fetches nothing, and counts as it does with its default settings.
 */
#ifndef ENGINE_OBSERVE_GIT_HISTORY_H
#define ENGINE_OBSERVE_GIT_HISTORY_H

#include "oa/error.h"

typedef struct history {
    const char *path;
    const _Atomic bool *stop; /* may be NULL; once it is set, calls fail with OA_ERROR_CANCELLED */
    oa_arena *arena;
} history;

typedef struct history_person {
    oa_str name;
    oa_str email;
} history_person;

typedef struct history_person_list {
    OA_LIST_OF(history_person);
} history_person_list;

typedef struct history_file {
    oa_str path;   /* after a rename, the new one */
    int64_t added; /* a binary file has no lines */
    int64_t removed;
} history_file;

typedef struct history_commit {
    oa_str lineage; /* its id and those of its parents, with spaces between */
    oa_str sha;
    bool is_merge;
    int64_t committed_at;  /* in milliseconds */
    history_person signer; /* the author, as the commit has it */
    history_person author; /* the same, after .mailmap */
    oa_str subject;
    OA_LIST_OF(history_file);
} history_commit;

typedef struct history_tip {
    oa_str sha; /* of HEAD; absent before the first commit */
    bool shallow;
} history_tip;

/* The top of the working tree, or the bare repository, that `path` lies in. */
bool history_find_top(const history *self, oa_str *top, oa_error *error);

/* Fails unless `path` is the top of a repository. */
bool history_find_tip(const history *self, history_tip *tip, oa_error *error);

/* The lineage of `tip` and of each commit that it descends from. */
bool history_list(const history *self, oa_str tip, oa_str_list *lineages, oa_error *error);

/* The same for the last `limit` commits of any branch or tag that were made between two times, in milliseconds. */
bool history_list_between(const history *self, int64_t start, int64_t end, int limit, oa_str_list *lineages,
                          oa_error *error);

/* Hands over each of these commits while git reads on. A commit lives until `take` returns, with false to stop. */
typedef bool history_taker(void *context, const history_commit *commit);
bool history_read(const history *self, oa_str_list lineages, history_taker *take, void *context, oa_error *error);

/* What .mailmap now makes of each signer. */
bool history_map(const history *self, history_person_list signers, history_person_list *authors, oa_error *error);

#endif
