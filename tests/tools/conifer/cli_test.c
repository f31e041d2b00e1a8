/* What every verb shares: help, flags, misuse and --json. */
#include "control_types.h"
#include "tests/support/host.h"

#define conifer(...) test_run(CONIFER_PROGRAM, __VA_ARGS__)

START_TEST(help_lists_the_verbs_and_each_verb_has_its_own)
{
    test_output help = conifer("--help");
    ck_assert_int_eq(help.status, 0);
    assert_contains(help.out, "\n  serve ");
    assert_contains(help.out, "\n  token ");
    assert_contains(conifer("token", "--help").out, "--rotate");
    ck_assert_str_eq(conifer("help", "token").out, conifer("token", "-h").out);
    ck_assert_int_eq(test_run(CONIFER_PROGRAM).status, 2);
}
END_TEST

START_TEST(serve_has_a_flag_for_each_setting_and_no_other)
{
    const char *help = conifer("serve", "--help").out;
    for (size_t i = 0; i < control_serve_settings_descriptor.field_count; i++) {
        char *flag = (char *)test_format("\n  --%s ", control_serve_settings_descriptor.fields[i].name.ptr);
        for (char *at; (at = strchr(flag, '_'));)
            *at = '-';
        assert_contains(help, flag);
    }
    size_t flags = 0;
    for (const char *at = help; (at = strstr(at + 1, "\n  --"));)
        flags++;
    ck_assert_uint_eq(flags - 2, control_serve_settings_descriptor.field_count); /* less --json and --help */
}
END_TEST

START_TEST(the_version_comes_as_text_or_json)
{
    const oa_json *version = test_json(conifer("--version", "--json").out);
    ck_assert_str_eq(conifer("--version").out,
                     test_format("conifer %s (contract 1.4.0)\n", test_text_at(version, "/version")));
    assert_json(version, conifer("--json", "version").out);
}
END_TEST

static const struct {
    const char *arguments[3];
    const char *complaint;
} misuses[] = {
    {{"sevre"}, "did you mean `serve`?"},
    {{"serve", "--prot", "1"}, "did you mean --port?"},
    {{"serve", "--port"}, "--port needs a value"},
    {{"serve", "--port=eighty"}, "whole number, not `eighty`"},
    {{"serve", "--sweep=no"}, "takes no value"},
    {{"serve", "--bind", "everywhere"}, "loopback or lan"},
    {{"version", "\x1b[2J"}, "did not expect `\\u001b[2J`"},
    {{"token", "--rotate", "--remove"}, "choose one"},
};

START_TEST(misuse_exits_with_2_and_says_what_is_wrong)
{
    const char *const *arguments = misuses[_i].arguments;
    test_output output = conifer(arguments[0], arguments[1], arguments[2]);
    ck_assert_int_eq(output.status, 2);
    assert_contains(output.err, misuses[_i].complaint);
    ck_assert_str_eq(output.out, "");
}
END_TEST

START_TEST(under_json_a_failure_has_the_error_shape)
{
    test_output output = conifer("serve", "--json", "--port=70000");
    ck_assert_int_eq(output.status, 1);
    assert_contains(test_text_at(test_json(output.err), "/error/message"), "--port");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli");
    TCase *tests = test_case(suite, "cli");
    tcase_add_test(tests, help_lists_the_verbs_and_each_verb_has_its_own);
    tcase_add_test(tests, serve_has_a_flag_for_each_setting_and_no_other);
    tcase_add_test(tests, the_version_comes_as_text_or_json);
    tcase_add_loop_test(tests, misuse_exits_with_2_and_says_what_is_wrong, 0, OA_COUNT(misuses));
    tcase_add_test(tests, under_json_a_failure_has_the_error_shape);
    return suite;
}
