/* The sweeper, as sweeper.c and status.c see it. */
#ifndef ENGINE_OBSERVE_GIT_INTERNAL_H
#define ENGINE_OBSERVE_GIT_INTERNAL_H

#include "engine/observe/git/store.h"
#include "engine/observe/git/sweeper.h"

#include <limits.h>

typedef struct sweep_progress {
    bool busy;
    char path[PATH_MAX]; /* of the repository that is being swept, or empty */
    int64_t read;
    int64_t to_read;
    oa_error fault; /* of the store, in the last sweep */
} sweep_progress;

struct git_sweeper {
    const char *home;
    char store_path[PATH_MAX];
    wall_clock *clock;
    _Atomic bool stopping;
    _Atomic bool giving_up; /* on the repository that is being swept; set with the lock held */
    bool started;
    pthread_t thread;
    sql *db; /* the thread's own, from the first time that there is something to store */

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    bool wanted;
    bool wanted_thorough;
    sweep_progress progress;
};

void git_sweeper_wake(git_sweeper *self, bool thorough);

/* The stored repository of this root, or NULL. */
const git_repo *git_find_repo(git_repo_list repos, observe_root root);

#endif
