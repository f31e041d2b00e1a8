/* Rendering templates. */
#include "engine/workflow/ensemble/template.h"
#include "tests/engine/workflow/ensemble/samples.h"

static ensemble flow;
static const oa_json *steps[4];
static const oa_json *channels[2];
static template_scope scope;

static void set_scope(void)
{
    flow = parse_sample(HEADER "[channels]\nall.reduce = 'append'\ntotal.reduce = 'sum'\n" STEP("prose", TEXT)
                            STEP("data", TEXT) STEP("form", TEXT) STEP("skipped", TEXT));
    steps[0] = test_json("\"say \\\"{{input}}\\\"\"");
    steps[1] = test_json("\"{\\\"files\\\": [{\\\"name\\\": \\\"a.c\\\"}], \\\"0\\\": null}\"");
    steps[2] = test_json("{\"verdict\": \"ship\", \"count\": 2}");
    channels[0] = test_json("[\"one\", \"two\"]");
    channels[1] = test_json("2.5");
    scope = (template_scope){.ensemble = &flow,
                             .input = OA_STR("{{inputs.n}}"),
                             .inputs = test_json("{\"n\": 3, \"größe\": true}"),
                             .steps = steps,
                             .channels = channels};
}

static const char *const renderings[][2] = {
    {"", ""},
    {"a }} b { c", "a }} b { c"},
    {"{{input}}", "{{inputs.n}}"},
    {"{{steps.prose}}!", "say \"{{input}}\"!"},
    {"{{ inputs.n }}{{inputs.größe}}", "3true"},
    {"{{steps.form.verdict}} {{steps.form.count}}", "ship 2"},
    {"{{steps.form}}", "{\"verdict\":\"ship\",\"count\":2}"},
    {"{{steps.data.files.0.name}} {{steps.data.0}}", "a.c null"},
    {"[{{steps.skipped}}{{steps.skipped.field}}]", "[]"},
    {"{{channels.all}} = {{channels.total}}", "one\ntwo = 2.5"},
    {"{{channels.all|json}} {{steps.skipped | json}}", "[\"one\",\"two\"] null"},
    {"{\"a\":{{steps.prose | json}}}", "{\"a\":\"say \\\"{{input}}\\\"\"}"},
    {"{{{{input}} {{{inputs.n}}}", "{{input}} {3}"},
};

START_TEST(renders)
{
    oa_str text;
    oa_error error;
    assert_ok(template_render(oa_cstr(renderings[_i][0]), &scope, test_arena(), &text, &error), error);
    ck_assert_str_eq(text.ptr, renderings[_i][1]);
}
END_TEST

static const char *const refusals[][2] = {
    {"{{steps.prose.field}}", "the output of \"prose\" is not JSON"},
    {"{{steps.form.nope}}", "has no field \"nope\""},
    {"{{steps.data.files.1}}", "has no field \"1\""},
    {"{{input", "is not a reference"},
    {"{{}}", "is not a reference"},
    {"{{steps.}}", "is not a reference"},
    {"{{input | upper}}", "is not a reference"},
    {"{{input|}}", "is not a reference"},
};

START_TEST(refuses)
{
    oa_str text;
    oa_error error;
    ck_assert(!template_render(oa_cstr(refusals[_i][0]), &scope, test_arena(), &text, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_INVALID);
    assert_contains(error.message, refusals[_i][1]);
}
END_TEST

START_TEST(arguments_are_rendered_at_any_depth_and_json_keeps_its_type)
{
    const char *written =
        "{\"{{input}}\": [\"{{inputs.n}}\", \"{{inputs.n | json}}\", {\"a\": \"{{channels.all | json}}\"},"
        " \"={{inputs.n | json}}\", \"{{steps.prose | json}}\", \"{{steps.skipped | json}}\", 7]}";
    const oa_json *args = test_json(written);
    const oa_json *rendered;
    oa_error error;
    assert_ok(template_render_args(args, &scope, test_arena(), &rendered, &error), error);
    assert_json(rendered,
                "{\"{{input}}\": [\"3\", 3, {\"a\": [\"one\", \"two\"]}, \"=3\", \"say \\\"{{input}}\\\"\", null, 7]}");
    assert_json(args, written);
}
END_TEST

START_TEST(the_limit_holds_for_a_template_and_for_all_arguments_together)
{
    size_t half = TEMPLATE_MAX_OUTPUT / 2;
    scope.input = (oa_str){memset(oa_arena_alloc(test_arena(), half), 'a', half), half};
    oa_str text;
    oa_error error;
    assert_ok(template_render(OA_STR("{{input}}{{input}}"), &scope, test_arena(), &text, &error), error);
    ck_assert_uint_eq(text.len, TEMPLATE_MAX_OUTPUT);
    ck_assert(!template_render(OA_STR("{{input}}{{input}}."), &scope, test_arena(), &text, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_TOO_LARGE);

    const oa_json *args = test_json("{\"a\": \"{{input}}\", \"b\": \"{{input | json}}\"}");
    error.kind = OA_ERROR_NONE;
    ck_assert(!template_render_args(args, &scope, test_arena(), &args, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_TOO_LARGE);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ensemble_template");
    TCase *cases = test_case(suite, "render");
    tcase_add_checked_fixture(cases, set_scope, NULL);
    tcase_add_loop_test(cases, renders, 0, OA_COUNT(renderings));
    tcase_add_loop_test(cases, refuses, 0, OA_COUNT(refusals));
    tcase_add_test(cases, arguments_are_rendered_at_any_depth_and_json_keeps_its_type);
    tcase_add_test(cases, the_limit_holds_for_a_template_and_for_all_arguments_together);
    return suite;
}
