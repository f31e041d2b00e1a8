/* Follows the manual's examples as they are written, against a real Host. */
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

#include <stdlib.h>

#define ONE_LOG \
    "mkdir -p ~/.claude/projects/app; echo '" JSON(                                                                 \
        {"type": "user", "uuid": "u", "sessionId": "9f2c", "cwd": "/app", "message": {"content": "A flaky retry."}}) "' > ~/.claude/projects/app/9f2c.jsonl;"

#define ONE_REPOSITORY \
    "git init -q . && git -c user.name=Author -c user.email=a@example.com commit -q --allow-empty -m One;"

typedef struct page {
    const char *path;
    const char *shows; /* is in what its commands print */
    const char *setup; /* what the page takes its reader to have; see follow.sh */
    const char *omit;  /* lines that need what a test cannot have */
    bool has_token;
} page;

/* clang-format off */
static const page pages[] = {
    {.path = "README.md", .shows = "chat.completion", .omit = "^tools/"},
    {.path = "docs/agents.md", .shows = "You review code",
     .setup = "mkdir -p $CONIFER_HOME/agents; blocks toml > $CONIFER_HOME/agents/reviewer.toml;"
              "conifer agents show reviewer"},
    {.path = "docs/archive.md", .shows = "A flaky retry.",
     .setup = ONE_LOG "blocks toml > $CONIFER_HOME/prices.toml"},
    {.path = "docs/archive-import.md", .shows = "claude-code",
     .setup = ONE_LOG "mkdir ~/Downloads; tar -cf ~/Downloads/chatgpt-export.zip -C ~/.claude projects"},
    {.path = "docs/archive-query.md", .shows = "Move the clock", .omit = "--delete claim-",
     .setup = ONE_LOG "conifer archive import ~/.claude/projects"},
    {.path = "docs/canopy.md", .shows = "gpt", .has_token = true, .setup = "trap 'conifer canopy instances' EXIT"},
    {.path = "docs/console.md", .shows = "#ticket=", .omit = "open( search)? *(#|$)"},
    {.path = "docs/ensembles.md", .shows = "summary", .setup = "blocks toml 1 > summary.toml"},
    {.path = "docs/host.md", .shows = "the model Qwen2.5-1.5B-Instruct",
     .setup = "blocks toml > $CONIFER_HOME/config.toml; conifer doctor || true"},
    {.path = "docs/inference.md", .shows = "x-conifer-session-secret", .omit = "/infill|[$]id",
     .setup = "echo '" JSON({"messages": [{"role": "user", "content": "Hello."}]}) "' > chat.json"},
    {.path = "docs/models.md", .shows = "Scripted."},
    {.path = "docs/observe.md", .shows = "Author", .has_token = true,
     .setup = "mkdir -p ~/src/app; cd ~/src/app;" ONE_REPOSITORY},
    {.path = "docs/pull.md"},
    {.path = "docs/recorder.md", .shows = "Hello", .has_token = true},
    {.path = "docs/security.md", .shows = "laptop", .has_token = true},
    {.path = "docs/sessions.md", .shows = "completed",
     .setup = "conifer run Hello; curl localhost:8080/agent/v1/sessions -o opened --json '" JSON({"kind": "external", "name": "a"}) "';"
              "id=$(grep -Po '\"id\":\"\\K[^\"]*' opened | head -1); secret=$(grep -Po 'secret\":\"\\K[^\"]*' opened)"},
    {.path = "docs/workflows.md", .shows = "Approved p1",
     .setup = ONE_REPOSITORY "until conifer approve p1 2>/dev/null || ((SECONDS > 120)); do sleep 0.2; done &"},
};
/* clang-format on */

START_TEST(a_pages_commands_succeed)
{
    const page *self = &pages[_i];
    scripted_model *llm = scripted_model_start();
    scripted_model_reply(llm, .text = "Scripted.", .repeats = true);
    if (self->has_token)
        ck_assert_int_eq(test_run(CONIFER_PROGRAM, "token").status, 0);
    test_host *host = test_host_start("--upstream", scripted_model_url(llm), "--enable-all", "--grant", "exec:git");
    setenv("CONIFER", CONIFER_PROGRAM, 1);
    setenv("PORT", test_format("%d", host->port), 1);
    test_output run = test_run("env", "-C", host->root, SOURCE_DIR "/tests/tools/manual/follow.sh",
                               test_format(SOURCE_DIR "/%s", self->path), self->setup ? self->setup : "",
                               self->omit ? self->omit : "^$");
    ck_assert_msg(run.status == 0, "%s: %.1500s%.1500s", self->path, run.err, run.out);
    if (self->shows)
        assert_contains(run.out, self->shows);
    test_host_stop(host);
    scripted_model_stop(llm);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("manual");
    tcase_add_loop_test(test_case(suite, "manual"), a_pages_commands_succeed, 0, OA_COUNT(pages));
    return suite;
}
