/* Each release's home opens whole. Never mend a failure here by changing a home: add a migration. */
#include "engine/base/folder.h"
#include "tests/support/clock.h"
#include "tests/support/host.h"

#include <stdlib.h>

static oa_str_list versions;
static oa_arena listing;

static test_host *open_home(int version)
{
    test_output unpacked =
        test_run("sh", "-c", "tar -xzf \"$0\" && rm -rf \"$CONIFER_HOME\" && mv release/home \"$CONIFER_HOME\"",
                 test_format(SOURCE_DIR "/tests/released/%s.tar.gz", versions.items[version].ptr));
    ck_assert_msg(unpacked.status == 0, "%s", unpacked.err);
    test_clock_stop();
    return test_host_start("--auth-token", "sesame", "--root", "/usr");
}

/* A later release may add members, and nothing else. */
static bool holds(const oa_json *now, const oa_json *then)
{
    if (!now || now->kind != then->kind || oa_json_items(now).count != oa_json_items(then).count)
        return false;
    oa_json_object members = oa_json_members(then);
    for (size_t i = 0; i < members.count; i++)
        if (!holds(oa_json_find(now, members.members[i].key), &members.members[i].value))
            return false;
    for (size_t i = 0; i < oa_json_items(then).count; i++)
        if (!holds(&now->array.items[i], &then->array.items[i]))
            return false;
    return oa_json_is(then, OA_JSON_OBJECT | OA_JSON_ARRAY) || oa_json_equal(now, then);
}

static void assert_same_answers(const test_host *host)
{
    int asked = 0;
    for (oa_str rest = oa_str_trim(oa_cstr(test_read_file("release/answers.jsonl"))), line;
         oa_str_split(&rest, '\n', &line); asked++) {
        const oa_json *entry = test_json(test_format("%.*s", OA_STR_ARG(line)));
        bool has_body = oa_json_is(test_at(entry, "/1"), OA_JSON_OBJECT);
        test_reply reply = test_send(
            host, (test_request){.method = has_body ? "POST" : "GET",
                                 .path = test_text_at(entry, "/0"),
                                 .body = has_body ? oa_json_text(test_at(entry, "/1"), test_arena()).ptr : NULL,
                                 .control = true,
                                 .as_operator = true});
        ck_assert_msg(holds(reply.json, test_at(entry, "/2")), "%.1900s\nis now %.1900s", line.ptr, reply.body);
    }
    ck_assert_int_gt(asked, 10);
}

START_TEST(it_answers_as_it_did)
{
    test_host *host = open_home(_i);
    assert_same_answers(host);
    ck_assert_int_eq(test_run(CONIFER_PROGRAM, "doctor").status, 0);
    ck_assert_int_eq(test_run(CONIFER_PROGRAM, "archive", "rebuild").status, 0);
    assert_same_answers(host);
    test_host_stop(host);
}
END_TEST

START_TEST(its_work_goes_on)
{
    test_host *host = open_home(_i);
    assert_contains(test_run(CONIFER_PROGRAM, "flow", "resume", "r2", "word=later").out, "You said later.");
    assert_contains(test_run(CONIFER_PROGRAM, "archive", "search", "heron").out, "Where is the [heron]?");
    assert_contains(test_run(CONIFER_PROGRAM, "journal", "export").out, "change.approved");
    assert_contains(test_run(CONIFER_PROGRAM, "canopy", "instances").out, "worker");
    assert_status(test_get(host, "/host/v1/info", .token = test_read_file("release/peer-token")), 200);
    assert_contains(test_post(host, "/agent/v1/workflows/ask/runs", "{}").body, "\"r3\"");
    test_host_stop(host);
}
END_TEST

Suite *test_suite(void)
{
    oa_error error;
    if (!folder_list(SOURCE_DIR "/tests/released", ".tar.gz", &listing, &versions, &error) || versions.count == 0)
        abort();
    Suite *suite = suite_create("released");
    TCase *tests = test_case(suite, "released");
    tcase_add_loop_test(tests, it_answers_as_it_did, 0, (int)versions.count);
    tcase_add_loop_test(tests, its_work_goes_on, 0, (int)versions.count);
    return suite;
}
