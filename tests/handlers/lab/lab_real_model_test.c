/* A trained, quantised model, whose activations have the outliers that random weights lack. */
#include "tests/handlers/lab/table.h"

#include <stdlib.h>

static void expect_parity(const char *source)
{
    lab_report report = registered("kernel", source);
    ck_assert_msg(report.bindable, "%s", lab_report_encode(&report, test_arena()).ptr);
    /* With room to spare, since larger models have larger outliers. */
    for (size_t i = 0; i < report.findings.count; i++)
        ck_assert_double_lt(report.findings.items[i].error.value, report.findings.items[i].tolerance.value / 5);
}

START_TEST(right_kernels_pass_and_a_wrong_one_does_not)
{
    host = test_host_start("--model", getenv("CONIFER_TEST_MODEL"), "--context-size", "256", "--threads", "1");
    expect_parity(stub_of("rms_norm+mul"));
    expect_parity(stub_of("swiglu"));
    expect_parity(stub_of("soft_max"));
    expect_parity(replaced(stub_of("mul_mat"), "return true", "return call->inputs[1].shape[1] == 1"));
    expect_parity(test_read_file(SOURCE_DIR "/docs/examples/attention.c"));
    ck_assert(!registered("wrong", replaced(stub_of("soft_max"), " * call->scale", "")).bindable);
    test_host_stop(host);
}
END_TEST

Suite *test_suite(void)
{
    if (!getenv("CONIFER_TEST_MODEL"))
        test_skip("CONIFER_TEST_MODEL names no GGUF");
    Suite *suite = suite_create("lab_real_model");
    TCase *tests = test_case(suite, "real_model");
    tcase_add_test(tests, right_kernels_pass_and_a_wrong_one_does_not);
    return suite;
}
