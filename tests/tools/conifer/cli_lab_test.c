/* conifer lab, from a stub to a validated Config. */
#include "tests/handlers/lab/table.h"

#define lab(...) test_run(CONIFER_PROGRAM, "lab", __VA_ARGS__)

static void expect(test_output output, int status, const char *part)
{
    const char *all = test_format("%s%s", output.out, output.err);
    ck_assert_msg(output.status == status, "status %d: %s", output.status, all);
    assert_contains(all, part);
}

START_TEST(a_kernel_goes_from_stub_to_config)
{
    expect(lab("ops"), 0, "matrix (f32 f16)");
    test_write_file(test_path("plus.c"), lab("stub", "add").out);
    expect(lab("register", test_path("plus.c")), 0, "Registered plus for add");
    expect(lab("bind", "plus", "blk.0.add.0", "blk.1.add.1"), 0, "Bound plus");
    expect(lab("kernels"), 0, "bound to 2 slots");
    expect(lab("graph", "--layer", "1"), 0, "plus");
    ck_assert(!strstr(lab("graph", "--layer", "1").out, "blk.0"));
    assert_json(test_json(lab("graph", "--json").out), test_get(host, LAB "/graph").body);
    expect(lab("parity"), 0, "ok    plus");
    expect(lab("bench", "--context-length", "8", "--rounds", "2"), 0, "at a context of 8 tokens");
    expect(lab("save", "fast"), 0, "--config fast");
    expect(lab("configs"), 0, "fast");
    expect(lab("validate", "fast"), 0, "ok    safety: plus");
    expect(lab("clear"), 0, "built-in");
    expect(lab("bench", "--rounds", "1"), 0, "No kernel of yours ran");
}
END_TEST

START_TEST(failures_set_the_exit_status)
{
    test_write_file(test_path("broken.c"), "int a = absent;\nint b = missing;\n");
    expect(lab("register", test_path("broken.c")), 1, "\nkernel.c:2:9");
    expect(lab("register", test_path("my kernel.c")), 1, "give --name");
    test_write_file(test_path("wrong.c"), wrong_add());
    expect(lab("register", test_path("wrong.c")), 1, "cannot be bound");
    expect(lab("parity", "warn"), 0, "warn");
    expect(lab("register", test_path("wrong.c"), "--name", "minus"), 0, "FAIL  minus");
    expect(lab("bind", "minus"), 0, "Bound");
    expect(lab("parity"), 1, "FAIL  minus");
    expect(lab("save", "bad", "--weights", weights), 0, "Saved");
    expect(lab("validate", test_home_path("configs/bad.json")), 1, "FAIL  parity");
    expect(lab("stub", "rope"), 1, "no bindable op");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_lab");
    TCase *tests = lab_case(suite, "cli_lab");
    tcase_add_test(tests, a_kernel_goes_from_stub_to_config);
    tcase_add_test(tests, failures_set_the_exit_status);
    return suite;
}
