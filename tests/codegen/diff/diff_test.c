#include "codegen_types.h"
#include "tests/codegen/diff/runs.h"

static codegen_diff diff_as_json(const char *before, const char *after)
{
    test_output output = run_codegen("diff", before, after, "--json");
    codegen_diff diff;
    oa_error error;
    ck_assert_msg(codegen_diff_decode(oa_cstr(output.out), test_arena(), &diff, &error), "%s%s", output.err,
                  error.message);
    ck_assert_int_eq(output.status, diff.breaking);
    return diff;
}

START_TEST(each_case_gets_its_verdict)
{
    diff_run run = diff_run_prepare(_i);
    codegen_diff diff = diff_as_json("old.json", "new.json");
    const char *verdict = diff.changes.count == 0         ? "none"
                          : diff.breaking                 ? "breaking"
                          : diff.changes.items[0].warning ? "warning"
                                                          : "additive";
    const char *text = expect_status(diff.breaking, run_codegen("diff", "old.json", "new.json"));
    ck_assert_msg(strcmp(verdict, run.verdict) == 0, "%s (%s) is not %s: %s", run.name, run.side, run.verdict, text);
    if (oa_json_get(run.entry, "says") && diff.changes.count > 0)
        assert_contains(text, oa_json_get(run.entry, "says")->string.ptr);
}

static const char trees[] =
    "openapi: 3.0.3\n"
    "paths:\n"
    "  /trees/{id}:\n"
    "    put:\n"
    "      operationId: putTree\n"
    "      requestBody: {content: &tree {application/json: {schema: {$ref: '#/components/schemas/Tree'}}}}\n"
    "      responses: {200: {content: *tree}}\n"
    "components:\n"
    "  schemas:\n"
    "    Tree:\n"
    "      type: object\n"
    "      properties:\n"
    "        height: {type: integer}\n"
    "        children: {type: array, items: {$ref: '#/components/schemas/Tree'}}\n"
    "    Loose: {type: string, maxLength: 5}\n";

static const char *diff_after_edit(int status, const char *old, const char *replacement)
{
    test_write_file("old.yaml", trees);
    test_write_file("new.yaml", trees);
    edit_file("new.yaml", old, replacement);
    return expect_status(status, run_codegen("diff", "old.yaml", "new.yaml"));
}

START_TEST(a_shared_recursive_schema_changes_once_with_its_line)
{
    ck_assert_str_eq(diff_after_edit(1, "{type: integer}", "{type: string}"),
                     "new.yaml:13:9: breaking: Tree.height, in requests and replies: the type was an integer, and is a "
                     "string\n1 change, of which 1 can break a client.\n");
}

START_TEST(a_change_is_as_bad_as_on_its_worse_side)
{
    assert_contains(diff_after_edit(1, "{type: integer}", "{type: integer, nullable: true}"),
                    "breaking: Tree.height, in replies: null is now allowed\n1 change,");
}

START_TEST(what_is_gone_is_cited_in_the_old_contract)
{
    assert_contains(diff_after_edit(1, "        height: {type: integer}\n", ""),
                    "old.yaml:13:9: breaking: Tree.height");
}

START_TEST(a_schema_that_no_operation_reaches_must_hold_both_ways)
{
    assert_contains(diff_after_edit(1, "maxLength: 5", "maxLength: 4"), "Loose, in requests: maxLength was 5");
    assert_contains(diff_after_edit(1, "maxLength: 5", "maxLength: 6"), "Loose, in replies: maxLength was 5");
}

START_TEST(renaming_a_path_parameter_breaks_no_request)
{
    assert_contains(diff_after_edit(0, "{id}", "{name}"), "path name, in requests: the parameter was called id");
}

START_TEST(the_case_of_an_http_scheme_is_no_change)
{
    test_write_file("old.yaml",
                    test_format("%s  securitySchemes: {a: {type: http, scheme: bearer}}\nsecurity: [a: []]\n", trees));
    test_write_file("new.yaml", test_read_file("old.yaml"));
    edit_file("new.yaml", "bearer", "Bearer");
    ck_assert_str_eq(expect_status(0, run_codegen("diff", "old.yaml", "new.yaml")), "The wire is the same.\n");
}

START_TEST(a_name_cannot_steer_the_terminal)
{
    assert_contains(diff_after_edit(0, "height:", "\"a\\e[2J\": {}\n        height:"), "Tree.\"a\\u001b[2J\"");
}

START_TEST(a_broken_contract_is_unusable)
{
    assert_contains(diff_after_edit(2, "{type: integer}", "{type: int}"), "new.yaml:13:18: error: \"int\" is no type");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("diff");
    TCase *tests = test_case(suite, "diff");
    tcase_add_loop_test(tests, each_case_gets_its_verdict, 0, diff_runs_load());
    tcase_add_test(tests, a_shared_recursive_schema_changes_once_with_its_line);
    tcase_add_test(tests, a_change_is_as_bad_as_on_its_worse_side);
    tcase_add_test(tests, what_is_gone_is_cited_in_the_old_contract);
    tcase_add_test(tests, a_schema_that_no_operation_reaches_must_hold_both_ways);
    tcase_add_test(tests, renaming_a_path_parameter_breaks_no_request);
    tcase_add_test(tests, the_case_of_an_http_scheme_is_no_change);
    tcase_add_test(tests, a_name_cannot_steer_the_terminal);
    tcase_add_test(tests, a_broken_contract_is_unusable);
    return suite;
}
