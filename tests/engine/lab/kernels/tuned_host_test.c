/* The tuned kernel in a Host: bound unasked, announced, held to the lab's parity gate, and gone when refused. */
#include "tests/engine/model/pull/tiny_checkpoint.h"
#include "tests/handlers/lab/table.h"

#include <stdlib.h>

static void start_with(const char *model, const char *flag)
{
    host = test_host_start("--model", model, "--context-size", "256", "--threads", "1", flag);
}

static const char *converted(const char *type, size_t width)
{
    oa_error error;
    tiny_checkpoint_write("tiny", (tiny_checkpoint){.width = width, .sentencepiece = true});
    assert_ok(tiny_checkpoint_convert_to("tiny", type, &error), error);
    return test_path("tiny/model.gguf");
}

static void assert_passes_parity_on(const char *type)
{
    const char *name = __builtin_cpu_supports("avx512vnni") ? "mul_mat_avx512_vnni" : "mul_mat_avx2";
    lab_parity parity = run_parity();
    ck_assert_msg(parity.passed, "%s", lab_parity_encode(&parity, test_arena()).ptr);
    oa_buf checked = {.arena = test_arena()};
    for (size_t i = 0; i < parity.findings.count; i++) {
        assert_str(parity.findings.items[i].kernel, name);
        oa_buf_printf(&checked, "%s ", parity.findings.items[i].type.ptr);
    }
    assert_contains(oa_buf_str(&checked).ptr, type);
    assert_contains(oa_buf_str(&checked).ptr, "f16");
    assert_contains(test_host_log(host), test_format("runs on the tuned kernel %s", name));
}

static const struct {
    const char *recipe;
    size_t width;
    const char *type;
} sizes[] = {
    {"Q8_0", 64, "q8_0"},    {"Q4_0", 64, "q4_0"},    {"Q4_K_M", 64, "q5_0"},
    {"Q4_K_M", 256, "q4_K"}, {"Q5_K_M", 256, "q5_K"}, {"Q6_K", 256, "q6_K"},
};

START_TEST(it_passes_the_parity_gate_on_every_type)
{
    start_with(converted(sizes[_i].recipe, sizes[_i].width), NULL);
    assert_passes_parity_on(sizes[_i].type);
    test_host_stop(host);
}
END_TEST

START_TEST(the_flag_leaves_everything_to_the_library)
{
    start_with(converted("Q8_0", 64), "--no-tuned-kernels");
    assert_str(run_parity().findings.items[0].message, "no kernel ran, so nothing was compared");
    ck_assert_ptr_null(strstr(test_host_log(host), "tuned kernel"));
    test_host_stop(host);
}
END_TEST

START_TEST(a_trained_model_passes_too_and_still_makes_sense)
{
    start_with(getenv("CONIFER_TEST_MODEL"), NULL);
    assert_passes_parity_on("q8_0");
    /* The model gives each of these tokens over 95%, so no processor's rounding can choose another. */
    test_reply reply =
        test_post(host, "/v1/completions", JSON({"prompt": "1, 2, 3, 4, 5, 6, 7,", "max_tokens": 3, "temperature": 0}));
    assert_json(test_at(reply.json, "/choices/0/text"), "\" 8,\"");
    test_host_stop(host);
}
END_TEST

Suite *test_suite(void)
{
    if (!__builtin_cpu_supports("avx2"))
        test_skip("this processor lacks AVX2");

    Suite *suite = suite_create("tuned_host");
    TCase *tests = test_case(suite, "host");
    tcase_add_loop_test(tests, it_passes_the_parity_gate_on_every_type, 0, OA_COUNT(sizes));
    tcase_add_test(tests, the_flag_leaves_everything_to_the_library);
    if (getenv("CONIFER_TEST_MODEL"))
        tcase_add_test(tests, a_trained_model_passes_too_and_still_makes_sense);
    return suite;
}
