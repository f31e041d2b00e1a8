/* `conifer pull`, against a mock hub. */
#include "engine/model/pull/library.h"
#include "engine/model/pull/staging.h"
#include "tests/engine/model/pull/mock_hub.h"
#include "tests/engine/model/pull/tiny_checkpoint.h"

#include <stdlib.h>

#define CONIFER (BUILD_DIR "/conifer")
#define pull(...) test_run(CONIFER, "pull", __VA_ARGS__)
#define HOME "home/.conifer"
#define MODEL HOME "/models/m-Q8_0.gguf"
#define PARTIAL HOME "/models/.partial/m-Q8_0"
#define CONTENT "GGUF and thirty bytes in all.\n"

static mock_hub *hub;

static void publish(const char *content)
{
    test_write_file("repo/m-Q8_0.gguf", content);
    mock_hub_publish(hub, "o/r", "repo");
}

static void start(void)
{
    hub = mock_hub_start();
    test_write_file("repo/m-Q4_0.gguf", "GGUF, smaller");
    publish(CONTENT);
}

static void stop(void)
{
    mock_hub_stop(hub);
}

static void assert_pulled(test_output result, const char *path, const char *content)
{
    ck_assert_msg(result.status == 0, "%s", result.err);
    ck_assert_str_eq(result.out, test_format("%s\n", test_path(path)));
    if (content)
        ck_assert_str_eq(test_read_file(path), content);
    ck_assert(!test_file_exists(PARTIAL));
}

static void assert_refused(test_output result, const char *cause)
{
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, cause);
}

START_TEST(a_gguf_is_fetched_once_and_then_known_by_its_name)
{
    assert_pulled(pull("o/r"), MODEL, CONTENT);
    assert_pulled(pull("o/r:q8_0"), MODEL, CONTENT);
    ck_assert_str_eq(mock_hub_downloads(hub), "m-Q8_0.gguf@0 ");
    mock_hub_publish(hub, "gone/away", "repo");
    assert_pulled(pull("M-q8_0"), MODEL, CONTENT);
    assert_json(test_json(pull("m-Q8_0", "--json").out),
                test_format("{\"name\": \"m-Q8_0\", \"source\": \"o/r:m-Q8_0.gguf\", \"bytes\": 30, \"path\": \"%s\"}",
                            test_path(MODEL)));

    const char *path;
    oa_error error;
    assert_ok(model_library_resolve(HOME, "m-q8_0", test_arena(), &path, &error), error);
    ck_assert_str_eq(path, test_path(MODEL));
    const char *list = pull("--list").out;
    assert_contains(list, test_format("%-28s here       o/r:m-Q8_0.gguf\n", "m-Q8_0"));
    assert_contains(list, test_format("%-28s not pulled", "SmolLM2-135M-Instruct"));
}
END_TEST

START_TEST(a_changed_file_replaces_the_model_only_once_it_is_whole)
{
    assert_pulled(pull("o/r"), MODEL, CONTENT);
    publish("GGUF, revised");
    mock_hub_misbehave(hub, (mock_hub_faults){.limit = 5});
    assert_refused(pull("o/r"), "pull again");
    ck_assert_str_eq(test_read_file(MODEL), CONTENT);
    mock_hub_misbehave(hub, (mock_hub_faults){0});
    assert_pulled(pull("o/r"), MODEL, "GGUF, revised");
}
END_TEST

START_TEST(a_model_from_elsewhere_is_never_replaced)
{
    test_write_file(MODEL, "mine");
    assert_refused(pull("o/r"), "choose a name with --as");
    assert_refused(pull("o/r", "--as", "../up"), "choose a name with --as");
    assert_pulled(pull("o/r", "--as", "theirs"), HOME "/models/theirs.gguf", CONTENT);
    ck_assert_str_eq(test_read_file(MODEL), "mine");
}
END_TEST

START_TEST(a_broken_connection_goes_on_by_itself)
{
    mock_hub_misbehave(hub, (mock_hub_faults){.cut_after = 12});
    assert_pulled(pull("o/r"), MODEL, CONTENT);
    ck_assert_str_eq(mock_hub_downloads(hub), "m-Q8_0.gguf@0 m-Q8_0.gguf@12 m-Q8_0.gguf@24 ");
}
END_TEST

static const struct {
    mock_hub_faults faults;
    const char *content;
    const char *downloads;
} resumptions[] = {
    {{0}, CONTENT, "m-Q8_0.gguf@15 "},
    {{.ignores_ranges = true}, CONTENT, "m-Q8_0.gguf@15 "},
    {{0}, "GGUF that has changed in between", "m-Q8_0.gguf@15 m-Q8_0.gguf@0 "},
    {{0}, "GGUF, shorter", "m-Q8_0.gguf@0 "},
};

START_TEST(the_next_pull_goes_on_where_one_stopped)
{
    mock_hub_misbehave(hub, (mock_hub_faults){.limit = 15});
    assert_refused(pull("o/r"), "pull again to go on from 50%");
    ck_assert(!test_file_exists(MODEL));
    mock_hub_downloads(hub);
    mock_hub_misbehave(hub, resumptions[_i].faults);
    publish(resumptions[_i].content);
    assert_pulled(pull("o/r"), MODEL, resumptions[_i].content);
    ck_assert_str_eq(mock_hub_downloads(hub), resumptions[_i].downloads);
}
END_TEST

START_TEST(a_wrong_checksum_installs_nothing)
{
    mock_hub_misbehave(hub, (mock_hub_faults){.corrupts = true});
    assert_refused(pull("o/r"), "m-Q8_0.gguf: what arrived does not match the hub's checksum");
    ck_assert(!test_file_exists(MODEL));
    ck_assert_str_eq(test_read_file(PARTIAL "/model.gguf"), "");
}
END_TEST

START_TEST(the_token_goes_to_the_hub_and_nowhere_else)
{
    mock_hub_misbehave(hub, (mock_hub_faults){.token = "hf_right"});
    assert_refused(pull("o/r"), "set HF_TOKEN");
    setenv("HF_TOKEN", "hf_wrong", true);
    assert_refused(pull("o/r"), "check that HF_TOKEN may read it");
    setenv("HF_TOKEN", "hf_right\r\n", true);
    assert_pulled(pull("o/r"), MODEL, CONTENT);
    ck_assert_str_eq(mock_hub_downloads(hub), "m-Q8_0.gguf@0 ");
}
END_TEST

START_TEST(two_pulls_never_write_one_model)
{
    staging other;
    oa_error error;
    assert_ok(staging_open(&other, HOME, OA_STR("m-Q8_0"), test_arena(), &error), error);
    assert_refused(pull("o/r"), "another process is pulling m-Q8_0");
    ck_assert(!staging_check_room(&other, INT64_MAX / 2, test_arena(), &error));
    assert_contains(error.message, "GB free");
    staging_close(&other, false, test_arena());
    assert_pulled(pull("o/r"), MODEL, CONTENT);
}
END_TEST

START_TEST(mistakes_are_named)
{
    assert_refused(pull("o/missing"), "cannot pull o/missing: the hub does not have it");
    assert_refused(pull("nonesuch"), "conifer pull --list");
    assert_refused(test_run(CONIFER, "serve", "--port=0", "--control-port=0", "--model", "smollm2-135m-instruct"),
                   "run `conifer pull smollm2-135m-instruct`");
    ck_assert_int_eq(pull("--list", "o/r").status, 2);
    ck_assert_int_eq(pull("--as", "x").status, 2);
    setenv("HF_ENDPOINT", "not a URL", true);
    assert_refused(pull("o/r"), "HF_ENDPOINT");
}
END_TEST

START_TEST(with_no_name_the_first_default_that_downloads_is_taken)
{
    assert_refused(test_run(CONIFER, "pull"), "cannot pull SmolLM2-135M-Instruct");
    tiny_checkpoint_write("tiny", (tiny_checkpoint){.sharded = true});
    mock_hub_publish(hub, "HuggingFaceTB/SmolLM2-135M-Instruct", "tiny");
    test_output first = test_run(CONIFER, "pull");
    assert_pulled(first, HOME "/models/SmolLM2-135M-Instruct.gguf", NULL);
    assert_contains(first.err, "Trying SmolLM2-135M-Instruct instead");
    ck_assert_str_eq(test_run(CONIFER, "pull").err, "");

    oa_error error;
    assert_ok(tiny_checkpoint_convert("tiny", &error), error);
    assert_pulled(pull("HuggingFaceTB/SmolLM2-135M-Instruct", "--as", "tiny"), HOME "/models/tiny.gguf", NULL);
    ck_assert_int_eq(test_run("cmp", "tiny/model.gguf", HOME "/models/tiny.gguf").status, 0);
    ck_assert(!test_file_exists(HOME "/models/.partial/tiny"));
}
END_TEST

START_TEST(each_size_of_a_checkpoint_is_a_model_of_its_own)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){0});
    mock_hub_publish(hub, "HuggingFaceTB/SmolLM2-135M-Instruct", "tiny");
    const char *small = HOME "/models/SmolLM2-135M-Instruct-Q4_0.gguf";
    assert_pulled(pull("SmolLM2-135M-Instruct"), HOME "/models/SmolLM2-135M-Instruct.gguf", NULL);
    assert_pulled(pull("smollm2-135m-instruct:q4_0"), small, NULL);
    test_output again = pull("HuggingFaceTB/SmolLM2-135M-Instruct:Q4_0");
    assert_pulled(again, small, NULL);
    ck_assert_str_eq(again.err, "");

    oa_error error;
    assert_ok(tiny_checkpoint_convert_to("tiny", "Q4_0", &error), error);
    assert_pulled(pull("SmolLM2-135M-Instruct:Q4_0", "--as", "tiny"), HOME "/models/tiny.gguf", NULL);
    assert_refused(pull("SmolLM2-135M-Instruct", "--as", "tiny"), "choose a name with --as");
    ck_assert_int_eq(test_run("cmp", "tiny/model.gguf", HOME "/models/tiny.gguf").status, 0);
}
END_TEST

START_TEST(another_architecture_is_refused_before_its_weights_are_fetched)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){0});
    test_write_file("tiny/config.json", "{\"model_type\": \"gpt2\\u001b[2J\"}");
    mock_hub_publish(hub, "o/r", "tiny");
    test_output result = pull("o/r");
    assert_refused(result, "its architecture is gpt2");
    ck_assert_ptr_null(strchr(result.err, '\033'));
    ck_assert_str_eq(mock_hub_downloads(hub), "");
}
END_TEST

START_TEST(a_terminal_sees_a_bar_and_a_log_one_line)
{
    publish(test_format("%2000000s", "GGUF"));
    ck_assert_str_eq(pull("o/r").err, "Downloading m-Q8_0.gguf (2 MB)\n");
    setenv("CONIFER", CONIFER, true);
    test_output shown = test_run("script", "--quiet", "--command", "\"$CONIFER\" pull o/r --as again", "/dev/null");
    assert_contains(shown.out, "\r  [##############################] 100%");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pull");
    TCase *tests = test_case(suite, "pull");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_gguf_is_fetched_once_and_then_known_by_its_name);
    tcase_add_test(tests, a_changed_file_replaces_the_model_only_once_it_is_whole);
    tcase_add_test(tests, a_model_from_elsewhere_is_never_replaced);
    tcase_add_test(tests, a_broken_connection_goes_on_by_itself);
    tcase_add_loop_test(tests, the_next_pull_goes_on_where_one_stopped, 0, OA_COUNT(resumptions));
    tcase_add_test(tests, a_wrong_checksum_installs_nothing);
    tcase_add_test(tests, the_token_goes_to_the_hub_and_nowhere_else);
    tcase_add_test(tests, two_pulls_never_write_one_model);
    tcase_add_test(tests, mistakes_are_named);
    tcase_add_test(tests, with_no_name_the_first_default_that_downloads_is_taken);
    tcase_add_test(tests, each_size_of_a_checkpoint_is_a_model_of_its_own);
    tcase_add_test(tests, another_architecture_is_refused_before_its_weights_are_fetched);
    tcase_add_test(tests, a_terminal_sees_a_bar_and_a_log_one_line);
    return suite;
}
