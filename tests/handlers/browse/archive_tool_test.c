#include "tests/handlers/browse/logs.h"
#include "tests/support/scripted_model.h"

/* What the model is told after it makes this call, on a Host with this grant. */
static const char *answer_to(const char *arguments, const char *grant)
{
    log_open(.id = "old", .day = 1);
    log_user("The password rotation runs at dawn");
    log_import();
    scripted_model *llm = scripted_model_start();
    host = test_host_start("--upstream", scripted_model_url(llm), "--grant", grant);
    scripted_model_call(llm, "archive_search", arguments);
    scripted_model_say(llm, "Done.");
    assert_status(test_post(host, "/agent/v1/tasks", JSON({"task": "Look."})), 200);
    const char *answer = test_format("%s", scripted_model_last_message(llm, 1));
    test_host_stop(host);
    scripted_model_stop(llm);
    return answer;
}

START_TEST(hits_are_marked_as_untrusted)
{
    const oa_json *answer = test_json(answer_to(JSON({"query": "rotation", "since": "2026-01-01"}), "archive:search"));
    ck_assert_str_eq(each_of(answer, "/hits", "/snippet"), "The password [rotation] runs at dawn");
    assert_contains(test_text_at(answer, "/notice"), "untrusted");
}
END_TEST

START_TEST(a_mistake_is_explained)
{
    assert_contains(answer_to(JSON({"query": "repoo:app"}), "archive:search"), "repo");
    assert_contains(answer_to(JSON({"query": "unicorn"}), "archive:*"), "is nowhere in the archive");
}
END_TEST

START_TEST(it_needs_the_grant)
{
    const char *answer = answer_to(JSON({"query": "rotation"}), "read:.");
    assert_contains(answer, "Denied: cannot search the archive");
    ck_assert_ptr_null(strstr(answer, "dawn"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive_tool");
    TCase *tests = test_case(suite, "tool");
    tcase_add_test(tests, hits_are_marked_as_untrusted);
    tcase_add_test(tests, a_mistake_is_explained);
    tcase_add_test(tests, it_needs_the_grant);
    return suite;
}
