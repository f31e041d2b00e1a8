/* Repositories in the scratch folder, and a Host that observes them. */
#ifndef TESTS_HANDLERS_OBSERVE_REPOS_H
#define TESTS_HANDLERS_OBSERVE_REPOS_H

#include "tests/support/clock.h"
#include "tests/tools/conifer/typing.h"

/* Runs a script that must succeed in the folder `repo`, and gives its output. There,
 * `save NAME DATE SUBJECT` commits all changes. */
const char *in_repo(const char *repo, const char *script);

/* A new repository on the branch main. */
void make_repo(const char *repo, const char *script);

/* `app`: four commits by Ann and Bob in December 2029, one of them a merge. */
void make_app(void);

/* Starts `host` with a token, at the start of 2030. */
#define observe_start(...) (test_clock_stop(), scene_start("--auth-token", "sesame", __VA_ARGS__))

void enrol(const char *repo);
test_reply try_query(const char *query);
test_reply try_question(const char *name, const char *params);

/* The `data` of a 200. */
const oa_json *rows_of(test_reply reply);

#endif
