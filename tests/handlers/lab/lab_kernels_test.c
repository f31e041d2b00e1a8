/* Registering: the compiler, the parity gate and its modes. */
#include "tests/handlers/lab/table.h"

#include <stdlib.h>

static const char *const ops[] = {"rms_norm", "mul", "add", "swiglu", "soft_max", "mul_mat", "rms_norm+mul"};

START_TEST(every_stub_passes_on_two_threads_and_writes_the_same_text)
{
    host->flags = TEST_HEADERS("--model", weights, "--context-size", "512", "--threads", "2");
    test_host_restart(host);
    const char *stock = completion();
    for (size_t i = 0; i < OA_COUNT(ops); i++) {
        const char *name = test_format("stub%zu", i);
        lab_report report = registered(name, stub_of(ops[i]));
        ck_assert_msg(report.verdict == LAB_REPORT_VERDICT_PASSED, "%s", lab_report_encode(&report, test_arena()).ptr);
        assert_str(report.op, ops[i]);
        ck_assert(!report.warnings.ptr && report.findings.items[0].calls > 0);
        assert_status(bind_to(name, ""), 200);
    }
    ck_assert(run_parity().passed);
    ck_assert_str_eq(completion(), stock);
}
END_TEST

START_TEST(a_wrong_kernel_is_refused_under_strict_and_changes_the_output_under_off)
{
    const char *stock = completion();
    assert_json(test_get(host, LAB "/parity").json, JSON({"mode": "strict"}));
    ck_assert(registered("right", stub_of("add")).bindable);
    lab_report wrong = registered("wrong", wrong_add());
    ck_assert(wrong.verdict == LAB_REPORT_VERDICT_FAILED && !wrong.bindable);
    assert_refused(bind_to("wrong", ""), 409, "failed parity");
    ck_assert_str_eq(completion(), stock);

    set_mode("off");
    assert_refused(bind_to("wrong", ""), 409, "failed parity"); /* the mode is for later registrations */
    ck_assert_int_eq(registered("wrong", wrong_add()).verdict, LAB_REPORT_VERDICT_SKIPPED);
    assert_status(bind_to("wrong", ""), 200);
    ck_assert_str_ne(completion(), stock);
    ck_assert(!run_parity().passed);

    assert_status(bind_to("right", ""), 200);
    ck_assert_str_eq(completion(), stock);
}
END_TEST

START_TEST(warn_compares_and_lets_a_failure_be_bound)
{
    assert_json(test_post(host, LAB "/parity", JSON({"mode": "warn"})).json, JSON({"mode": "warn"}));
    assert_refused(test_put(host, LAB "/parity", JSON({"mode": "lax"})), 400, "strict, warn or off");
    assert_json(test_get(host, LAB "/parity").json, JSON({"mode": "warn"}));
    lab_report report = registered("wrong", wrong_add());
    ck_assert(report.verdict == LAB_REPORT_VERDICT_FAILED && report.bindable);
    ck_assert(report.findings.items[0].error.value > report.findings.items[0].tolerance.value);
    assert_status(bind_to("wrong", ""), 200);
}
END_TEST

static const struct {
    const char *op, *old, *new, *complaint;
} flaws[] = {
    {"rms_norm", "x[i] * scale", "x[i] * scale * 1.001F", "is off by 1.0e-03"},
    {"add", "a[i] + b[i]", "a[i] + b[i] + (rows.end == 3 && row == 2 && i == 7)", "is off by"},
    {"mul_mat", "row < rows.end", "row < rows.end - 1", "not all written"},
    {"mul_mat", "return true", "return false", "never ran"},
    {"mul_mat", "return sum", "return ((float *)b)[0] *= 2, sum", "wrote to an input"},
};

START_TEST(parity_finds_a_small_flaw)
{
    lab_report report = registered("flawed", replaced(stub_of(flaws[_i].op), flaws[_i].old, flaws[_i].new));
    ck_assert(!report.bindable);
    assert_contains(report.findings.items[0].message.ptr, flaws[_i].complaint);
}
END_TEST

START_TEST(the_threads_share_scratch_across_a_barrier)
{
    host->flags = TEST_HEADERS("--model", weights, "--context-size", "512", "--threads", "2");
    test_host_restart(host);
    const char *source = add_that_does("static int round; int *shared = call->scratch;"
                                       "if (call->thread == 1) usleep(2000), *shared = ++round;"
                                       "conifer_barrier(call);"
                                       "static int seen; if (call->thread == 0 && *shared != ++seen) abort()");
    source = replaced(source, "CONIFER_KERNEL(add) = {",
                      "static size_t size(const conifer_call *call) { return 4; }\n"
                      "CONIFER_KERNEL(add) = {.scratch_size = size,");
    ck_assert(registered("team", source).bindable);
}
END_TEST

START_TEST(the_compilers_messages_come_back)
{
    test_reply reply = offer("broken", "int a = absent;\nint b = missing;\n");
    assert_refused(reply, 400, "kernel.c:1:9: error");
    assert_contains(reply.body, "kernel.c:2:9");
    assert_contains(registered("untidy", add_that_does("int unused")).warnings.ptr, "unused");
}
END_TEST

START_TEST(what_is_no_kernel_is_refused)
{
    assert_refused(offer("empty", ""), 400, "CONIFER_KERNEL");
    assert_refused(test_post(host, LAB "/kernels", "{\"name\": \"wide\", \"source\": \"/\\u0000*\\u0000\"}"), 400,
                   "save it as UTF-8");
    assert_refused(offer("idle", replaced(stub_of("add"), ".run = run", ".run = 0")), 400, "`run`");
    assert_refused(offer("rope", replaced(stub_of("add"), "\"add\"", "\"rope\"")), 400, "no bindable op");
    assert_refused(offer("../up", stub_of("add")), 400, "name");
    assert_refused(offer("long", test_format("%300000s", "")), 413, "256 KiB");
    ck_assert_uint_eq(read_parts().kernels.count, 0);
}
END_TEST

START_TEST(the_compiler_cannot_read_the_users_files)
{
    test_write_file(test_path("private.h"), "#error the compiler read it\n");
    assert_refused(offer("nosy", test_format("#include \"%s\"\n", test_path("private.h"))), 400, "No such file");
}
END_TEST

START_TEST(without_a_sandbox_nothing_is_compiled)
{
    const char *source = stub_of("add");
    setenv("PATH", test_path("nowhere"), 1);
    test_host_restart(host);
    assert_refused(offer("plus", source), 503, "sandbox");
    assert_status(complete(), 200);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lab_kernels");
    TCase *tests = lab_case(suite, "kernels");
    tcase_add_test(tests, every_stub_passes_on_two_threads_and_writes_the_same_text);
    tcase_add_test(tests, a_wrong_kernel_is_refused_under_strict_and_changes_the_output_under_off);
    tcase_add_test(tests, warn_compares_and_lets_a_failure_be_bound);
    tcase_add_loop_test(tests, parity_finds_a_small_flaw, 0, OA_COUNT(flaws));
    tcase_add_test(tests, the_threads_share_scratch_across_a_barrier);
    tcase_add_test(tests, the_compilers_messages_come_back);
    tcase_add_test(tests, what_is_no_kernel_is_refused);
    tcase_add_test(tests, the_compiler_cannot_read_the_users_files);
    tcase_add_test(tests, without_a_sandbox_nothing_is_compiled);
    return suite;
}
