/*
 * Makes tests/released/VERSION.tar.gz, once for each release: a home with something in every store, and what the Host
 * said of it. A released one is never made again.
 */
#include "tests/handlers/canopy/rig.h"
#include "tests/handlers/recorder/rig.h"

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

static void make_agent_work(grove place)
{
    assert_status(test_post(place.host, "/agent/v1/agents", JSON({"name": "scribe", "persona": "Be brief."})), 201);
    scripted_model_call(place.model, "write_file", JSON({"path": "done.txt", "content": "Approved"}));
    scripted_model_call(place.model, "write_file", JSON({"path": "waiting.txt", "content": "Staged"}));
    scripted_model_say(place.model, "Both are staged.");
    assert_status(test_post(place.host, "/agent/v1/tasks", JSON({"task": "Write two files.", "agent": "scribe"})), 200);
    test_succeeds(conifer("approve", "p1"));
}

/* A run goes on only under the root that it began in, so it gets one that every machine has. */
static void make_runs(void)
{
    test_host *host = test_host_start("--root", "/usr");
    test_write_file(test_home_path("ensembles/ask.toml"),
                    "[ensemble]\nname = 'ask'\nversion = 1\n\n"
                    "[[step]]\nid = 'form'\ngate = { kind = 'input', inputs = { word = { type = 'string' } } }\n\n"
                    "[[step]]\nid = 'echo'\nneeds = ['form']\ntext = 'You said {{steps.form.word}}.'\n");
    assert_status(test_post(host, "/agent/v1/workflows/ask/runs", "{}"), 200);
    test_succeeds(conifer("flow", "resume", "r1", "word=yes"));
    assert_status(test_post(host, "/agent/v1/workflows/ask/runs", "{}"), 200);
    test_host_stop(host);
}

static void make_transcripts(grove place)
{
    rig rack = rig_arm(place.host, "rack_app", ARM);
    rig_ingest(rack, rig_turns(1, 2, "Recorded words"));
    grove_add(place, "conifer", NULL);
    scripted_model_say(place.model, "A leg's answer.");
    grove_await(place, grove_run(place, "Answer.", ""));
}

static void make_archive(grove place)
{
    /* clang-format off */
    test_write_file("old.jsonl",
        JSON({"type": "user", "uuid": "u1", "sessionId": "old", "timestamp": "2026-03-01T10:00:00Z",
              "message": {"role": "user", "content": "Where is the heron?"}}) "\n"
        JSON({"type": "assistant", "uuid": "u2", "parentUuid": "u1", "sessionId": "old",
              "timestamp": "2026-03-01T10:00:05Z",
              "message": {"id": "m1", "role": "assistant", "model": "local",
                          "content": [{"type": "text", "text": "By the weir."}],
                          "usage": {"input_tokens": 9, "output_tokens": 4}}}) "\n");
    /* clang-format on */
    test_succeeds(conifer("archive", "import", "old.jsonl"));
    test_succeeds(conifer("archive", "assert", "mark", "old", "star"));
    test_succeeds(conifer("archive", "assert", "tag", "old", "birds"));
    assert_status(test_post(place.host, "/api/user/annotations",
                            JSON({"session_id": "old", "note_text": "Keep this."}), .control = true), 201);
}

/* Each line is [PATH, BODY or null, REPLY]. An envelope's `meta` tells of the moment, and is left out. */
static void write_answers(void)
{
    test_host *host = test_host_start("--auth-token", "sesame", "--root", "/usr");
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
    test_write_file(test_home_path("config.toml"), "[serve]\nenable = [\"ask\"]\n");
    make_runs();
    grove place = {.model = scripted_model_start()};
    place.host = test_host_start("--auth-token", "sesame", "--upstream", scripted_model_url(place.model));
    place.proxy = test_proxy_start(NULL);
    make_agent_work(place);
    make_transcripts(place);
    make_archive(place);
    test_reply peer = test_post(place.host, "/host/v1/peers", JSON({"name": "laptop"}), .as_operator = true);
    test_write_file("release/peer-token", test_text_at(peer.json, "/token"));
    grove_stop(place);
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
