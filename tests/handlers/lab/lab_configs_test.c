/* Saving, reading and validating Configs, and starting with one. */
#include "tests/handlers/lab/table.h"

#include <sys/stat.h>

#define SAVED test_home_path("configs/fast.json")

static test_reply save_as(const char *name, const char *path, const char *more)
{
    return test_post(host, LAB "/configs",
                     test_format("{\"name\": %s, \"weights_path\": %s%s}", quoted(name), quoted(path), more));
}

static void save(void)
{
    assert_json(save_as("fast", weights, "").json, JSON({"name": "fast", "saved": true}));
}

static const char *other_weights(void)
{
    return tiny_model_write_with(test_path("other.gguf"), (tiny_model_options){.seed = 7});
}

/* `failing` names the stages that fail, in order. */
static void expect_validation(const char *envelope, const char *path, const char *failing, const char *remark)
{
    const char *body =
        test_format("{\"envelope_path\": %s, \"weights_path\": %s, \"unknown\": 1}", quoted(envelope), quoted(path));
    test_reply reply = test_post(host, LAB "/validate", body);
    assert_status(reply, 200);
    static const char *const stages[] = {"signature", "safety", "parity"};
    for (size_t i = 0; i < OA_COUNT(stages); i++) {
        ck_assert_str_eq(test_text_at(reply.json, test_format("/stages/%zu/stage", i)), stages[i]);
        bool passed = oa_json_is_true(test_at(reply.json, test_format("/stages/%zu/passed", i)));
        ck_assert_msg(passed == !strstr(failing, stages[i]), "%s", reply.body);
    }
    ck_assert(oa_json_is_true(test_at(reply.json, "/passed")) == !*failing);
    assert_contains(reply.body, remark);
}

START_TEST(a_config_holds_bindings_sources_architecture_and_hash)
{
    registered("unused", stub_of("swiglu"));
    register_and_bind("times", stub_of("mul"));
    registered("plus", stub_of("add"));
    assert_status(bind_to("plus", ", \"components\": [\"blk.1.add.0\", \"blk.0.add.1\"]"), 200);
    save();
    assert_json(test_get(host, LAB "/configs").json, JSON(["fast"]));
    test_reply reply = test_get(host, LAB "/configs/fast");
    assert_json(reply.json, test_read_file(SAVED));
    assert_json(test_at(reply.json, "/bindings"),
                JSON([{"kernel": "plus", "components": ["blk.0.add.1", "blk.1.add.0"]}, {"kernel": "times", "components": ["mul"]}]));
    ck_assert_str_eq(test_text_at(reply.json, "/kernels/0/source"), stub_of("add"));
    ck_assert_str_eq(test_text_at(reply.json, "/architecture"), "llama");
    ck_assert_str_eq(test_text_at(reply.json, "/weights/path"), weights);
    ck_assert_str_eq(test_text_at(reply.json, "/weights/sha256"),
                     test_format("%.64s", test_run("sha256sum", weights).out));

    assert_status(save_as("fast", weights, ", \"weights_ref_path\": \"elsewhere.gguf\", \"unknown\": 1"), 201);
    ck_assert_str_eq(test_text_at(test_get(host, LAB "/configs/fast").json, "/weights/path"), "elsewhere.gguf");
}
END_TEST

START_TEST(unsafe_names_and_bad_weights_are_refused)
{
    static const char *const names[] = {"", "..", "../up", "a/b", "a\\b"};
    for (size_t i = 0; i < OA_COUNT(names); i++)
        assert_status(save_as(names[i], weights, ""), 400);
    assert_status(test_get(host, LAB "/configs/..%2Fserve"), 400);
    assert_refused(test_get(host, LAB "/configs/fast"), 404, "fast");
    test_write_file(test_path("notes.txt"), "hello");
    ck_assert_int_eq(mkfifo(test_path("pipe"), 0600), 0);
    assert_refused(save_as("fast", test_path("notes.txt"), ""), 400, "not a GGUF");
    assert_refused(save_as("fast", test_path("pipe"), ""), 400, "not a file");
    assert_refused(save_as("fast", test_path("missing"), ""), 400, "missing");
    assert_json(test_get(host, LAB "/configs").json, "[]");
}
END_TEST

START_TEST(validation_checks_the_files_against_each_other)
{
    register_and_bind("plus", stub_of("add"));
    save();
    expect_validation(SAVED, weights, "", "as pinned");
    expect_validation(SAVED, other_weights(), "signature", "not the one pinned");
    expect_validation(test_path("missing"), weights, "signature safety parity", "missing");
    assert_status(save_as("other", other_weights(), ""), 201);
    expect_validation(test_home_path("configs/other.json"), other_weights(), "parity", "other weights");

    static const char *const edits[][4] = {
        {"\"llama\"", "\"gemma\"", "signature", "gemma"},
        {"a[i] + b[i]", "b[i] + a[i]", "parity", "has changed"},
        {"a[i] + b[i]", "a[i] +", "signature safety parity", "does not compile"},
        {"\"op\": \"add\"", "\"op\": \"mul\"", "signature", "cannot be bound"},
        {"\"format\": 1", "\"format\": 2", "signature safety parity", "newer"},
        {"{", "[", "signature safety parity", "is not a Config"},
        {"{", "\xEF\xBB\xBF{\r\n", "", "as pinned"},
    };
    for (size_t i = 0; i < OA_COUNT(edits); i++) {
        test_write_file(test_path("edited.json"), replaced(test_read_file(SAVED), edits[i][0], edits[i][1]));
        expect_validation(test_path("edited.json"), weights, edits[i][2], edits[i][3]);
    }
}
END_TEST

START_TEST(validation_runs_no_kernel)
{
    set_mode("off");
    register_and_bind("nosy", add_that_does(test_format("fopen(%s, \"w\")", quoted(test_path("written")))));
    save();
    expect_validation(SAVED, weights, "safety parity", "nosy calls fopen");
    ck_assert_uint_eq(bound_slots("nosy"), 4);
}
END_TEST

START_TEST(a_host_starts_with_a_config)
{
    const char *stock = completion();
    set_mode("warn");
    register_and_bind("wrong", wrong_add());
    register_and_bind("fused", stub_of("rms_norm+mul"));
    const char *bound = completion();
    ck_assert_str_ne(bound, stock);
    save();
    expect_validation(SAVED, weights, "parity", "is off by");
    host->flags = TEST_HEADERS("--config", "fast", "--context-size", "512", "--threads", "1");
    test_host_restart(host);
    ck_assert_str_eq(completion(), bound);
    ck_assert_uint_eq(bound_slots("fused"), 5);
    assert_contains(test_host_log(host), "has not passed parity");
}
END_TEST

static const char *refusal_to_serve(const char *config, const char *model)
{
    test_output output = test_run(CONIFER_PROGRAM, "serve", "--port", "0", "--control-port", "0", "--threads", "1",
                                  "--config", config, "--model", model);
    ck_assert_int_eq(output.status, 1);
    return output.err;
}

START_TEST(a_config_that_does_not_hold_stops_the_start)
{
    register_and_bind("plus", stub_of("add"));
    save();
    test_host_stop(host);
    assert_contains(refusal_to_serve("slow", weights), "no Config is named slow");
    assert_contains(refusal_to_serve("fast", other_weights()), "pins other weights");
    test_write_file(SAVED, replaced(test_read_file(SAVED), "a[i] + b[i]", "a[i] - b[i]"));
    assert_contains(refusal_to_serve("fast", weights), "failed parity");
    test_host_restart(host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lab_configs");
    TCase *tests = lab_case(suite, "configs");
    tcase_add_test(tests, a_config_holds_bindings_sources_architecture_and_hash);
    tcase_add_test(tests, unsafe_names_and_bad_weights_are_refused);
    tcase_add_test(tests, validation_checks_the_files_against_each_other);
    tcase_add_test(tests, validation_runs_no_kernel);
    tcase_add_test(tests, a_host_starts_with_a_config);
    tcase_add_test(tests, a_config_that_does_not_hold_stops_the_start);
    return suite;
}
