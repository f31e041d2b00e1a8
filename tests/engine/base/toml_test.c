#include "engine/base/toml.h"

#include "tests/support/test.h"

static toml_document parse(const char *text)
{
    toml_document document;
    oa_error error;
    ck_assert_msg(toml_parse(oa_cstr(text), test_arena(), &document, &error), "%s in:\n%.500s", error.message, text);
    return document;
}

/* "line:column: sentence" */
static const char *fault_of(const char *text)
{
    toml_document document;
    oa_error error;
    ck_assert(!toml_parse(oa_cstr(text), test_arena(), &document, &error));
    return test_format("%d:%d: %s", document.fault.line, document.fault.column, error.message);
}

static const char *repeated(const char *piece, size_t count)
{
    oa_buf text = {.arena = test_arena()};
    while (count-- > 0)
        oa_buf_puts(&text, piece);
    return oa_buf_str(&text).ptr;
}

static const char *written(const char *json)
{
    oa_buf text = {.arena = test_arena()};
    oa_error error;
    assert_ok(toml_write(&text, test_json(json), &error), error);
    return oa_buf_str(&text).ptr;
}

START_TEST(every_kind_of_value_is_read_in_the_files_order)
{
    toml_document document =
        parse("z = 0x10\ny = 1.5\nx = [true, '']\nat = 2030-01-02T03:04:05+01:00\nday = 2030-01-02\n"
              "[[step]]\nb.c = { d = 'e' }\n[[step]]\n");
    assert_str(oa_json_text(document.root, test_arena()),
               "{\"z\":16,\"y\":1.5,\"x\":[true,\"\"],\"at\":\"2030-01-02T03:04:05+01:00\",\"day\":\"2030-01-02\","
               "\"step\":[{\"b\":{\"c\":{\"d\":\"e\"}}},{}]}");
    assert_json(parse("").root, "{}");
}
END_TEST

START_TEST(a_byte_order_mark_and_crlf_change_nothing)
{
    toml_document document = parse("\xEF\xBB\xBF"
                                   "a = \"\"\"\r\none\r\ntwo\"\"\" # note\r\nb = '''x\r\ny'''\r\n");
    assert_json(document.root, JSON({"a": "one\ntwo", "b": "x\ny"}));
    ck_assert_int_eq(toml_place_at(&document, OA_STR("/a")).key.column, 1);
}
END_TEST

static const char *const places[][2] = {
    {"", "1:1 1:1"},
    {"/é", "1:1 1:7"},
    {"/step/1", "3:1 3:1"},
    {"/step/1/a~1b", "4:3 4:11"},
    {"/step/1/a~1b/1", "4:15 4:15"},
    {"/step/1/absent/0", "3:1 3:1"},
    {"/step/-1", "2:3 2:1"},
};

START_TEST(keys_and_values_have_places)
{
    toml_document document = parse("'é' = 1\n[[step]]\n[[step]]\n  'a/b' = [1, 2]\n");
    toml_place at = toml_place_at(&document, oa_cstr(places[_i][0]));
    ck_assert_str_eq(test_format("%d:%d %d:%d", at.key.line, at.key.column, at.value.line, at.value.column),
                     places[_i][1]);
}
END_TEST

static const char *const faults[][2] = {
    {"a = 1\nb = \n", "2:5: "},
    {"a = 1\na = 2\n", "cannot redefine"},
    {"a = inf", "1:5: a number must be finite"},
    {"a = 1\nb = 'caf\xE9'", "2:9: this is not UTF-8"},
    {"\xFF\xFE"
     "a",
     "1:1: this is not UTF-8"},
    {"a = \"open\\", "1:"},
};

START_TEST(a_fault_has_a_place_and_a_cause)
{
    assert_contains(fault_of(faults[_i][0]), faults[_i][1]);
}
END_TEST

START_TEST(size_and_depth_are_bounded)
{
    assert_contains(fault_of(repeated("#", TOML_MAX_BYTES + 1)), "larger than the limit");
    assert_contains(fault_of(test_format("%sa = 1", repeated("a.", 200000))), "nested too deeply");
    assert_contains(fault_of(test_format("b = '''x''''\n[%sa]", repeated("\"#\".", 100000))), "2:129: this is nested");
    assert_contains(fault_of(test_format("a = %s", repeated("[", 100000))), "nested too deeply");
    assert_contains(fault_of(test_format("a = %s1%s", repeated("{a.a.a = ", 50), repeated("}", 50))),
                    "nested too deeply");

    const char *noise = repeated(".[", 200);
    parse(test_format("# %s\na = \"\\\"%s\"\nb = '''\n'%s'''\nc = [%s]", noise, noise, noise, repeated("1.5,", 200)));
}
END_TEST

START_TEST(a_violation_names_its_file_and_line)
{
    static const oa_field port = {.name = OA_STR_INIT("port"), .ref.type = &oa_integer_descriptor, .required = true};
    static const oa_type settings = {
        .kind = OA_KIND_OBJECT, .accepts = OA_JSON_OBJECT, .size = sizeof(int64_t), .fields = &port, .field_count = 1};
    int64_t value;
    oa_error error;
    assert_ok(toml_decode(&settings, OA_STR("port = 80"), "a.toml", test_arena(), &value, &error), error);
    ck_assert_int_eq(value, 80);
    ck_assert(!toml_decode(&settings, OA_STR("\n  port = 'x'"), "a.toml", test_arena(), &value, &error));
    assert_contains(error.message, "a.toml:2:3: ");
    ck_assert_uint_eq(error.violations.count, 1);
}
END_TEST

START_TEST(documents_are_written_as_people_write_them)
{
    ck_assert_str_eq(written(JSON({"t": {"u": [{"n": 1}]}, "gone": null, "a b": [1.0, "x"], "p": "say \"hi\"\nbye"})),
                             "\"a b\" = [1.0, \"x\"]\np = \"\"\"\nsay \"hi\"\nbye\"\"\"\n\n[t]\n\n[[t.u]]\nn = 1\n");
    oa_error error;
    ck_assert(!toml_write(&(oa_buf){.arena = test_arena()}, test_json(JSON({"list": [null]})), &error));
    assert_contains(error.message, "list: ");
}
END_TEST

static const char *const round_trips[] = {
    JSON({"": "", "a.b": {}, "é": [], "x = 1\n[y]": true}),
          JSON({"s": "\u0000\u001b\u007f\t\r\\", "t": "\n\"\"\"\"\r\n\\\n\"", "u": "\n", "v": "\ufeff\u2028\n"}),
               JSON({"n": [-9223372036854775808, 1e300, 1e19, -0.1, 5e-300]}),
                    JSON({"a": {"b": {"c": {"d": {"e": [{"f": "g\nh"}, 1, [{}]]}}}}, "i": [{"j": {"k": 1}}, {"j": {"k": 2}}]}),
};

START_TEST(what_is_written_reads_back)
{
    assert_json(parse(written(round_trips[_i])).root, round_trips[_i]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("toml");
    TCase *tests = test_case(suite, "toml");
    tcase_add_test(tests, every_kind_of_value_is_read_in_the_files_order);
    tcase_add_test(tests, a_byte_order_mark_and_crlf_change_nothing);
    tcase_add_loop_test(tests, keys_and_values_have_places, 0, OA_COUNT(places));
    tcase_add_loop_test(tests, a_fault_has_a_place_and_a_cause, 0, OA_COUNT(faults));
    tcase_add_test(tests, size_and_depth_are_bounded);
    tcase_add_test(tests, a_violation_names_its_file_and_line);
    tcase_add_test(tests, documents_are_written_as_people_write_them);
    tcase_add_loop_test(tests, what_is_written_reads_back, 0, OA_COUNT(round_trips));
    return suite;
}
