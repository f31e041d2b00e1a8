#include "tests/released/fill.h"

#include "tests/handlers/recorder/rig.h"

static void fill_with_agent_work(grove place)
{
    assert_status(test_post(place.host, "/agent/v1/agents", JSON({"name": "scribe", "persona": "Be brief."})), 201);
    scripted_model_call(place.model, "write_file", JSON({"path": "done.txt", "content": "Approved"}));
    scripted_model_call(place.model, "write_file", JSON({"path": "waiting.txt", "content": "Staged"}));
    scripted_model_say(place.model, "Both are staged.");
    assert_status(test_post(place.host, "/agent/v1/tasks", JSON({"task": "Write two files.", "agent": "scribe"})), 200);
    test_succeeds(conifer("approve", "p1"));
}

void fill_with_runs(const test_host *host)
{
    test_write_file(test_home_path("ensembles/ask.toml"),
                    "[ensemble]\nname = 'ask'\nversion = 1\n\n"
                    "[[step]]\nid = 'form'\ngate = { kind = 'input', inputs = { word = { type = 'string' } } }\n\n"
                    "[[step]]\nid = 'echo'\nneeds = ['form']\ntext = 'You said {{steps.form.word}}.'\n");
    assert_status(test_post(host, "/agent/v1/workflows/ask/runs", "{}"), 200);
    test_succeeds(conifer("flow", "resume", "r1", "word=yes"));
    assert_status(test_post(host, "/agent/v1/workflows/ask/runs", "{}"), 200);
}

static void fill_with_transcripts(grove place)
{
    rig rack = rig_arm(place.host, "rack_app", ARM);
    rig_ingest(rack, rig_turns(1, 2, "Recorded words"));
    grove_add(place, "conifer", NULL);
    scripted_model_say(place.model, "A leg's answer.");
    grove_await(place, grove_run(place, "Answer.", ""));
}

static void fill_with_archive(grove place)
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

grove fill_start(void)
{
    grove place = {.model = scripted_model_start()};
    place.host = test_host_start("--auth-token", FILL_TOKEN, "--upstream", scripted_model_url(place.model));
    place.proxy = test_proxy_start(NULL);
    fill_with_agent_work(place);
    fill_with_transcripts(place);
    fill_with_archive(place);
    test_reply peer = test_post(place.host, "/host/v1/peers", JSON({"name": "laptop"}), .as_operator = true);
    test_write_file("release/peer-token", test_text_at(peer.json, "/token"));
    return place;
}
