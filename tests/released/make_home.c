/*
 * Makes tests/released/VERSION.tar.gz, once for each release: a home with something in every store, and what the Host
 * said of it. A released one is never made again.
 */
#include "tests/released/fill.h"
#include "tests/support/clock.h"

#define ARCHIVE SOURCE_DIR "/tests/released/" CONIFER_VERSION ".tar.gz"

static const struct {
    const char *path;
    const char *body; /* makes it a POST */
} questions[] = {
    {"/agent/v1/agents/scribe", NULL},
    {"/agent/v1/tasks/t1", NULL},
    {"/agent/v1/pending", NULL},
    {"/agent/v1/sessions/t1/receipt", NULL},
    {"/agent/v1/workflows/ask", NULL},
    {"/agent/v1/workflows/runs", NULL},
    {"/agent/v1/runs/r1", NULL},
    {"/agent/v1/runs/r2", NULL},
    {"/host/v1/peers", NULL},
    {"/canopy/v1/tasks", NULL},
    {"/canopy/v1/tasks/c1/events", NULL},
    {"/api/sessions/old", NULL},
    {"/api/sessions/old/cost", NULL},
    {"/api/user/marks", NULL},
    {"/api/user/annotations", NULL},
    {"/api/assertions?kind=all", NULL},
    {"/observe/v1/query", JSON({"surface": "transcript", "query": {"dimensions": ["seq", "role", "text"]}})},
};

/* Each line is [PATH, BODY or null, REPLY]. An envelope's `meta` tells of the moment, and is left out. */
static void write_answers(void)
{
    test_host *host = test_host_start("--auth-token", FILL_TOKEN, "--root", "/usr");
    oa_buf lines = {.arena = test_arena()};
    for (size_t i = 0; i < OA_COUNT(questions); i++) {
        test_reply reply = test_send(host, (test_request){.method = questions[i].body ? "POST" : "GET",
                                                          .path = questions[i].path,
                                                          .body = questions[i].body,
                                                          .control = true,
                                                          .as_operator = true});
        assert_status(reply, 200);
        const oa_json *data = test_at(reply.json, "/data");
        oa_buf_printf(&lines, "[\"%s\",%s,%s]\n", questions[i].path, questions[i].body ? questions[i].body : "null",
                      data ? test_format("{\"data\":%s}", oa_json_text(data, test_arena()).ptr) : reply.body);
    }
    test_write_file("release/answers.jsonl", oa_buf_str(&lines).ptr);
    test_host_stop(host);
}

START_TEST(make_home)
{
    ck_assert_msg(!test_file_exists(ARCHIVE), "%s exists", ARCHIVE);
    test_clock_stop();
    test_write_file(test_home_path("config.toml"), FILL_CONFIG);
    /* A run goes on only under the root that it began in, so it gets one that every machine has. */
    test_host *host = test_host_start("--root", "/usr");
    fill_with_runs(host);
    test_host_stop(host);
    grove_stop(fill_start());
    write_answers();
    test_succeeds(test_run(
        "sh", "-c", "cp -a \"$CONIFER_HOME\" release/home && tar -czf \"$0\" --owner 0 --group 0 release", ARCHIVE));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("make_home");
    tcase_add_test(test_case(suite, "make"), make_home);
    return suite;
}
