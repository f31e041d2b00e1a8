/* Binding and describing typed inputs. */
#include "tests/engine/workflow/ensemble/samples.h"

static ensemble_inputs declared(void)
{
    return parse_sample(HEADER "[inputs]\n"
                               "verdict = {type = 'string', enum = ['ship', 'redo']}\n"
                               "count = {type = 'integer', default = 0, description = 'How many.'}\n"
                               "ratio = {type = 'number', default = 1}\n"
                               "loud = {type = 'boolean', default = false}\n" STEP("a", TEXT))
        .inputs;
}

static const oa_json *bind(const char *given)
{
    ensemble_inputs inputs = declared();
    const oa_json *bound;
    oa_error error;
    assert_ok(ensemble_inputs_bind(&inputs, test_json(given), test_arena(), &bound, &error), error);
    return bound;
}

static const char *violations_of(const char *given)
{
    ensemble_inputs inputs = declared();
    const oa_json *bound;
    oa_error error;
    ck_assert(!ensemble_inputs_bind(&inputs, given ? test_json(given) : NULL, test_arena(), &bound, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_INVALID);
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < error.violations.count; i++)
        oa_buf_printf(&text, "%s %s\n", error.violations.items[i].path.ptr, error.violations.items[i].message.ptr);
    return oa_buf_str(&text).ptr;
}

START_TEST(defaults_fill_what_is_not_given)
{
    assert_json(bind("{\"verdict\": \"ship\"}"),
                "{\"verdict\": \"ship\", \"count\": 0, \"ratio\": 1, \"loud\": false}");
    const oa_json *bound = bind("{\"loud\": true, \"ratio\": 0.5, \"count\": 3.0, \"verdict\": \"redo\"}");
    assert_str(oa_json_text(bound, test_arena()), "{\"verdict\":\"redo\",\"count\":3,\"ratio\":0.5,\"loud\":true}");
}
END_TEST

START_TEST(every_violation_is_listed)
{
    ck_assert_str_eq(violations_of(NULL), "/inputs/verdict is required\n");
    ck_assert_str_eq(violations_of("[]"), "/inputs must be an object\n/inputs/verdict is required\n");
    ck_assert_str_eq(
        violations_of("{\"verdict\": \"Ship\", \"count\": \"3\", \"loud\": null, \"ratoi\": 1, \"a/b\": 1}"),
        "/inputs/ratoi is not a declared input; did you mean \"ratio\"?\n"
        "/inputs/a~1b is not a declared input\n"
        "/inputs/verdict must be one of \"ship\", \"redo\"\n"
        "/inputs/count must be an integer, not a string\n"
        "/inputs/loud must be a boolean, not null\n");
    assert_contains(violations_of("{\"verdict\": \"ship\", \"count\": 1e30}"), "/inputs/count must be an integer");
}
END_TEST

START_TEST(the_schema_has_the_same_rules)
{
    ensemble_inputs inputs = declared();
    ensemble_input_schema schema = ensemble_inputs_describe(&inputs, test_arena());
    /* clang-format off */
    assert_json(ensemble_input_schema_to_json(&schema, test_arena()), JSON({
        "type": "object", "required": ["verdict"], "additionalProperties": false,
        "properties": {"verdict": {"type": "string", "enum": ["ship", "redo"]},
                       "count": {"type": "integer", "default": 0, "description": "How many."},
                       "ratio": {"type": "number", "default": 1}, "loud": {"type": "boolean", "default": false}}}));
    /* clang-format on */
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ensemble_inputs");
    TCase *cases = test_case(suite, "inputs");
    tcase_add_test(cases, defaults_fill_what_is_not_given);
    tcase_add_test(cases, every_violation_is_listed);
    tcase_add_test(cases, the_schema_has_the_same_rules);
    return suite;
}
