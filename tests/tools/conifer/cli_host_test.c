/* Finding the Host, and the verbs agents, sessions and peers. */
#include "tests/tools/conifer/typing.h"

static const char *const commands[][3] = {
    {"run", "x"}, {"pending"},  {"approve", "p1"}, {"discard", "p1"}, {"undo"},
    {"agents"},   {"sessions"}, {"peers"},         {"flow", "list"},  {"flow", "run", "f"},
};

START_TEST(without_a_host_each_verb_says_how_to_start_one)
{
    scene_start(NULL);
    test_host_kill(host);
    for (size_t i = 0; i < OA_COUNT(commands); i++) {
        const char *const *words = commands[i];
        assert_contains(failure_of(conifer(words[0], words[1], words[2])), "start one with `conifer serve`");
        const oa_json *failure = test_json(failure_of(conifer("--json", words[0], words[1], words[2])));
        ck_assert_str_eq(test_text_at(failure, "/error/code"), "service_unavailable");
        assert_contains(output_of(conifer("help", words[0])), test_format("Usage: conifer %s ", words[0]));
    }
    test_host_restart(host);
}

START_TEST(the_verbs_use_the_token_that_the_running_host_has)
{
    output_of(conifer("token"));
    scene_start(NULL);
    output_of(conifer("token", "--rotate"));
    test_write_file(test_home_path("config.toml"), "[serve");
    output_of(conifer("sessions"));
    test_write_file(test_home_path("config.toml"), "");
    test_host_stop(host);
    ck_assert(!test_file_exists(test_home_path("keys/token-in-use")));
    test_host_restart(host);
}

START_TEST(an_agent_is_stored_shown_used_and_removed)
{
    scene_start(NULL);
    assert_contains(conifer("agents").err, "No agent is stored");
    output_of(conifer("agents", "add", "critic", "--persona", "Be harsh.", "--description", "Reviews.", "--grant",
                      "read:src", "--approvals", "deny"));
    ck_assert_str_eq(output_of(conifer("agents")), "NAME    APPROVALS  DESCRIPTION\ncritic  deny       Reviews.\n");
    ck_assert_str_eq(output_of(conifer("agents", "show", "critic")),
                     "critic\nReviews.\napprovals  deny\ngrants     read:src\n\nBe harsh.\n");
    assert_json(get_json("/agent/v1/agents"), output_of(conifer("agents", "--json")));

    scripted_model_say(llm, "Bad.");
    assert_contains(conifer("run", "judge", "--agent", "critic").err, "agent critic\n");
    assert_contains(scripted_model_request_text(llm, 0), "Be harsh.");

    failure_of(conifer("agents", "add", "critic"));
    ck_assert_int_eq(conifer("agents", "add", "x", "--approvals", "maybe").status, 2);
    output_of(conifer("agents", "add", "critic", "--replace"));
    assert_contains(output_of(conifer("agents", "show", "critic")), "grants     the Host's\n");
    output_of(conifer("agents", "remove", "critic"));
    assert_contains(failure_of(conifer("agents", "show", "critic")), "critic");
    test_write_file(test_home_path("agents/torn.toml"), "persona = ");
    assert_contains(output_of(conifer("agents", "list")), "broken: ");
}

START_TEST(sessions_lists_the_feed_and_prints_a_receipt)
{
    scene_start(NULL);
    scripted_model_reply(llm, .text = "Hello.", .repeats = true);
    for (int i = 0; i < 22; i++)
        assert_status(test_post(host, "/agent/v1/tasks", JSON({"task": "greet"})), 200);
    assert_status(test_post(host, "/agent/v1/sessions", "{\"kind\": \"external\", \"name\": \"a\\u202eb\"}"), 201);

    test_output feed = conifer("sessions");
    assert_contains(output_of(feed), "  external  running    ");
    assert_contains(feed.out, "a\\u202eb\n");
    assert_contains(feed.out, "  11+7  ");
    ck_assert(strstr(feed.out, "\nt3 ") && !strstr(feed.out, "\nt2 "));
    ck_assert_str_eq(feed.err, "--all shows 2 more.\n");
    assert_contains(output_of(conifer("sessions", "--all")), "\nt1 ");
    assert_json(get_json("/agent/v1/sessions"), output_of(conifer("sessions", "--json")));

    assert_contains(output_of(conifer("sessions", "t1")), "\noutcome            completed\n");
    assert_json(receipt_of("t1"), output_of(conifer("sessions", "t1", "--json")));
    failure_of(conifer("sessions", "t99"));
}

START_TEST(a_peer_is_minted_listed_and_revoked)
{
    scene_start("--auth-token", "sesame");
    const char *token =
        oa_str_copy(test_arena(), oa_str_trim(oa_cstr(output_of(conifer("peers", "mint", "Zoë's a/b"))))).ptr;
    assert_status(test_get(host, "/host/v1/info", .token = token), 200);
    assert_contains(output_of(conifer("peers")), "  live\n");
    failure_of(conifer("peers", "mint", "Zoë's a/b"));

    ck_assert_str_eq(output_of(conifer("peers", "revoke", "Zoë's a/b")), "Revoked the token of Zoë's a/b.\n");
    assert_status(test_get(host, "/host/v1/info", .token = token), 403);
    assert_contains(output_of(conifer("peers", "list")), "  revoked\n");
    assert_json(test_at(test_json(output_of(conifer("peers", "--json"))), "/peers/0/revoked"), "true");
    failure_of(conifer("peers", "revoke", "nobody"));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_host");
    TCase *tests = scene_case(suite, "cli_host");
    tcase_add_test(tests, without_a_host_each_verb_says_how_to_start_one);
    tcase_add_test(tests, the_verbs_use_the_token_that_the_running_host_has);
    tcase_add_test(tests, an_agent_is_stored_shown_used_and_removed);
    tcase_add_test(tests, sessions_lists_the_feed_and_prints_a_receipt);
    tcase_add_test(tests, a_peer_is_minted_listed_and_revoked);
    return suite;
}
