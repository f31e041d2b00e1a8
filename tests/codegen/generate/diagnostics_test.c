#include "codegen/load/sources.h"
#include "tests/codegen/codegen.h"

static oa_json_array cases;

static const char *contract_of(const oa_json *entry)
{
    const char *schema = oa_json_string(oa_json_get(entry, "schema")).ptr;
    const char *paths = oa_json_string(oa_json_get(entry, "paths")).ptr;
    if (schema)
        return test_format("openapi: 3.1.0\ncomponents:\n  schemas:\n    A:\n      %s\n", schema);
    return paths ? test_format("openapi: 3.1.0\npaths:\n  %s\n", paths) : oa_json_get(entry, "file")->string.ptr;
}

START_TEST(each_case_gets_its_diagnostics)
{
    const char *expected = oa_json_get(&cases.items[_i], "says")->string.ptr;
    bool fails = strstr(expected, ": error: ");
    test_write_file("api.yaml", contract_of(&cases.items[_i]));
    ck_assert_str_eq(expect_status(fails ? 2 : 0, run_codegen("generate", "api.yaml", "--out", "out")), expected);
    ck_assert(test_file_exists("out/api_types.h") != fails);
}

START_TEST(aliases_that_multiply_are_refused)
{
    oa_buf text = {.arena = test_arena()};
    oa_buf_puts(&text, "openapi: 3.1.0\nx-0: &a0 [1, 1]\n");
    for (int i = 1; i < 40; i++)
        oa_buf_printf(&text, "x-%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    test_write_file("api.yaml", oa_buf_str(&text).ptr);
    assert_contains(expect_status(2, run_codegen("generate", "api.yaml", "--out", "out")), "aliases expand to more");
}

START_TEST(deep_nesting_is_refused)
{
    oa_buf text = {.arena = test_arena()};
    oa_buf_puts(&text, "openapi: 3.1.0\nx-deep: ");
    for (int i = 0; i < 100000; i++)
        oa_buf_putc(&text, '[');
    test_write_file("api.yaml", oa_buf_str(&text).ptr);
    assert_contains(expect_status(2, run_codegen("generate", "api.yaml", "--out", "out")), "api.yaml:2:");
}

START_TEST(a_wrong_command_line_is_explained)
{
    assert_contains(expect_status(2, run_codegen("generate", "api.yaml")), "--out needs a value");
    assert_contains(expect_status(2, run_codegen("generate", "a", "--out", "o", "--prefix", "9")), "--prefix takes");
    assert_contains(expect_status(2, run_codegen("generate", "api.yaml", "--out", "out")), "cannot open api.yaml");
    assert_contains(expect_status(2, run_codegen("degenerate")), "there is no verb");
    assert_contains(expect_status(0, run_codegen("--help")), "conifer-codegen diff OLD NEW");
}

Suite *test_suite(void)
{
    static oa_arena arena;
    cases = sources_load(sources_new(&arena), SOURCE_DIR "/tests/codegen/generate/diagnostics.yaml")->array;
    Suite *suite = suite_create("diagnostics");
    TCase *tests = test_case(suite, "diagnostics");
    tcase_add_loop_test(tests, each_case_gets_its_diagnostics, 0, (int)cases.count);
    tcase_add_test(tests, aliases_that_multiply_are_refused);
    tcase_add_test(tests, deep_nesting_is_refused);
    tcase_add_test(tests, a_wrong_command_line_is_explained);
    return suite;
}
