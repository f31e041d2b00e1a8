#include "tests/handlers/observe/repos.h"

#define PRELUDE                                                                                              \
    "set -e; export GIT_CONFIG_NOSYSTEM=1 GIT_COMMITTER_NAME=C GIT_COMMITTER_EMAIL=c@example.com;"           \
    "as() { export GIT_AUTHOR_NAME=\"$1\" GIT_AUTHOR_EMAIL=\"$1@example.com\" GIT_AUTHOR_DATE=\"$2\" "       \
    "GIT_COMMITTER_DATE=\"$2\"; };"                                                                          \
    "save() { as \"$1\" \"$2\"; git add -A; git commit -q --allow-empty --allow-empty-message -m \"$3\"; };" \
    "mkdir -p \"$0\"; cd \"$0\";"

const char *in_repo(const char *repo, const char *script)
{
    return output_of(test_run("sh", "-c", test_format("%s %s", PRELUDE, script), test_path(repo)));
}

void make_repo(const char *repo, const char *script)
{
    in_repo(repo, test_format("git init -q -b main; %s", script));
}

void make_app(void)
{
    make_repo("app", "mkdir src; seq 10 > src/a.c; seq 5 > src/b.c; echo hi > README;"
                     "save Ann 2029-12-03T10:00:00Z Start;"
                     "git checkout -q -b topic; seq 8 > src/a.c; save Bob 2029-12-27T10:00:00Z 'wip: trim 50%';"
                     "git checkout -q main; echo more >> README; save Ann 2029-12-28T10:00:00Z Explain;"
                     "as Ann 2029-12-31T10:00:00Z; git merge -q --no-ff -m 'Merge topic' topic");
}

void enrol(const char *repo)
{
    output_of(conifer("observe", "add", test_path(repo)));
}

test_reply try_query(const char *query)
{
    return test_post(host, "/observe/v1/query", test_format("{\"query\": %s}", query));
}

test_reply try_question(const char *name, const char *params)
{
    return test_post(host, test_format("/observe/v1/questions/%s", name), test_format("{\"params\": %s}", params));
}

const oa_json *rows_of(test_reply reply)
{
    assert_status(reply, 200);
    return test_at(reply.json, "/data");
}
