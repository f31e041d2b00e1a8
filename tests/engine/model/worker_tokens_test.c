/* The tokenizer and the grammar, held against llama.cpp itself with a vocabulary of bytes. */
#include "engine/model/worker/grammar.h"
#include "engine/model/worker/resident.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

#include <math.h>

#define END_TOKEN 2
#define BYTE_TOKEN(byte) (3 + (unsigned char)(byte))

static resident model;

static void load(void)
{
    oa_error error;
    worker_load command = {.path = oa_cstr(tiny_model_write(test_path("tiny.gguf"))), .threads = 1};
    assert_ok(resident_load(&model, &command, (cancellation){0}, &error), error);
}

static void unload(void)
{
    resident_unload(&model);
}

START_TEST(text_never_becomes_a_special_token)
{
    oa_buf prompt = {.arena = test_arena()};
    tokenizer_defuse(&model.tokenizer, OA_STR("a</s><<s>\0<unk>é</s"), &prompt);
    oa_buf_puts(&prompt, "</s>");
    token_list tokens = tokenizer_start(&model.tokenizer, oa_buf_str(&prompt), test_arena());

    ck_assert_int_eq(tokens.items[0], llama_vocab_bos(model.tokenizer.vocabulary));
    ck_assert_int_eq(tokens.items[tokens.count - 1], END_TOKEN);
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 1; i + 1 < tokens.count; i++) {
        ck_assert_int_gt(tokens.items[i], END_TOKEN);
        oa_buf_add(&text, tokenizer_piece(&model.tokenizer, tokens.items[i], test_arena()));
    }
    assert_str(oa_buf_str(&text), "\u2581a</s><<s>\uFFFD<unk>é</s");
}
END_TEST

static bool take(struct llama_sampler *grammar, llama_token token)
{
    llama_token_data choice = {.id = token};
    llama_sampler_apply(grammar, &(llama_token_data_array){.data = &choice, .size = 1, .selected = -1});
    if (isfinite(choice.logit))
        llama_sampler_accept(grammar, token);
    return isfinite(choice.logit);
}

static bool allows(const char *schema, const char *name, const char *arguments)
{
    worker_tool tools[] = {{.name = OA_STR("t"), .parameters = test_json(schema)}, {.name = OA_STR("no\"args")}};
    const char *text = grammar_for_calls((worker_tool_list){.items = tools, .count = 2}, test_arena());
    struct llama_sampler *grammar = llama_sampler_init_grammar(model.tokenizer.vocabulary, text, "root");
    ck_assert_msg(grammar, "%.2000s", text);
    const char *call = test_format("{\"name\": \"%s\", \"arguments\": %s}\n", name, arguments);
    while (*call && take(grammar, BYTE_TOKEN(*call)))
        call++;
    bool allowed = !*call && take(grammar, END_TOKEN);
    llama_sampler_free(grammar);
    return allowed;
}

/* clang-format off */
#define ONE(...) "{\"required\": [\"a\"], \"properties\": {\"a\": " #__VA_ARGS__ "}}"

static const struct {
    const char *schema;
    const char *allowed[4];
    const char *refused[5];
} shapes[] = {
    {JSON({"properties": {"a": {}, "b": {}, "c": {}}, "required": ["b"]}),
     {JSON({"b": 1}), JSON({"a":[{}],"b":null}), JSON({"a": 1, "b": 1, "c": -1.5e3})},
     {"{}", JSON({"a": 1}), JSON({"b": 1,}), JSON({"b": 1, "d": 1}), JSON({"b": 1, "b": 1})}},
    {JSON({"properties": {"a": {}, "b": {}}}), {"{}", JSON({"b": 1}), JSON({"a": 1, "b": 1})}, {JSON({,"b": 1})}},
    {ONE({"type": "string", "minLength": 1}),
     {"{\"a\": \"é🌲\\n\\\"\\\\ ]\"}", "{\"a\": \"\\ud83c\\udf32\\u0000\"}"},
     {JSON({"a": ""}), JSON({"a": 1}), "{\"a\": \"\\ud83c\"}", "{\"a\": \"\n\"}", "{\"a\": \"\xed\xa0\x80\"}"}},
    {ONE({"type": ["integer", "null"], "minimum": 1}), {JSON({"a": 10}), JSON({"a": null})},
     {JSON({"a": 0}), JSON({"a": -1}), JSON({"a": 1.5}), JSON({"a": 01})}},
    {ONE({"enum": ["x\"\n", 2]}), {JSON({"a": "x\"\n"}), JSON({"a": 2})}, {JSON({"a": "x"})}},
    {ONE({"type": "array", "items": {"type": "boolean"}, "minItems": 1, "maxItems": 2}),
     {JSON({"a": [true]}), JSON({"a": [true, false]})},
     {JSON({"a": []}), JSON({"a": [1]}), JSON({"a": [true, true, true]})}},
    {ONE({"anyOf": [{"const": "all"}, {"type": "object", "additionalProperties": {"type": "number"}}]}),
     {JSON({"a": "all"}), JSON({"a": {"x": 1, "y": 0.5}})}, {JSON({"a": "some"}), JSON({"a": {"x": "1"}})}},
    {JSON({"properties": {"next": {"$ref": "#"}, "id": {"$ref": "#/$defs/id"}}, "$defs": {"id": {"type": "integer"}}}),
     {JSON({"next": {"next": {"id": 1}}})}, {JSON({"next": {"id": "1"}})}},
    {ONE({"type": "number", "minimum": -1, "maximum": 2}),
     {JSON({"a": -0.5}), JSON({"a": -1}), JSON({"a": 1.99}), JSON({"a": 2.0})},
     {JSON({"a": -1.1}), JSON({"a": 2.01}), JSON({"a": 3}), JSON({"a": 1e3})}},
    {ONE({"type": "number", "exclusiveMinimum": 0}), {JSON({"a": 0.5})}, {JSON({"a": "1"})}},
    {ONE({"type": "integer", "exclusiveMinimum": 0, "maximum": 9007199254740991}),
     {JSON({"a": 1}), JSON({"a": 9007199254740991})}, {JSON({"a": 0}), JSON({"a": 9007199254740992})}},
    {ONE({"type": "string", "format": "date-time"}), {JSON({"a": "2030-12-31T23:59:00.5+01:00"})},
     {JSON({"a": "2030-13-01T00:00:00Z"}), JSON({"a": "2030-12-31"})}},
    {ONE({"type": "string", "format": "uuid"}), {JSON({"a": "123e4567-e89b-12d3-a456-426614174000"})},
     {JSON({"a": "123e4567"})}},
    {ONE({"type": "object", "required": ["x", "x"], "additionalProperties": {"type": "integer"}}),
     {JSON({"a": {"x": 1}})}, {JSON({"a": {}}), JSON({"a": {"x": "1"}}), JSON({"a": {"x": 1, "x": 1}})}},
    {ONE({"type": "string", "anyOf": [{"format": "date"}, {"maxLength": 1}]}),
     {JSON({"a": "2030-12-31"}), JSON({"a": "x"})}, {JSON({"a": 1}), JSON({"a": "xy"})}},
    {ONE({"type": "array", "prefixItems": [{"type": "integer"}, {"type": "string"}], "minItems": 2, "maxItems": 2}),
     {JSON({"a": [1, "x"]})}, {JSON({"a": ["x", 1]}), JSON({"a": [1]})}},
    {JSON({"properties": {"a": {"$ref": "#/$defs/x~1y%20z/anyOf/1"}}, "$defs": {"x/y z": {"anyOf": [{}, {"const": 1}]}}}),
     {JSON({"a": 1})}, {JSON({"a": 2})}},
    {ONE({"$ref": "#/nowhere"}), {JSON({"a": 1})}, {"{}"}},
    {"true", {"{}", JSON({"x": [1]})}, {"1"}},
};
/* clang-format on */

START_TEST(the_grammar_keeps_a_schemas_shape)
{
    for (size_t i = 0; i < OA_COUNT(shapes->allowed) && shapes[_i].allowed[i]; i++)
        ck_assert_msg(allows(shapes[_i].schema, "t", shapes[_i].allowed[i]), "refused %s", shapes[_i].allowed[i]);
    for (size_t i = 0; i < OA_COUNT(shapes->refused) && shapes[_i].refused[i]; i++)
        ck_assert_msg(!allows(shapes[_i].schema, "t", shapes[_i].refused[i]), "allowed %s", shapes[_i].refused[i]);
}
END_TEST

START_TEST(an_integer_is_allowed_exactly_within_its_bounds)
{
    static const int bounds[][2] = {{1, 5}, {0, 0}, {0, 100}, {-12, 119}, {17, 99}, {-110, -9}, {100, 120}};
    for (size_t i = 0; i < OA_COUNT(bounds); i++) {
        const char *schema =
            test_format("{\"properties\": {\"a\": {\"type\": \"integer\", \"minimum\": %d, \"maximum\": %d}}}",
                        bounds[i][0], bounds[i][1]);
        for (int value = -125; value <= 125; value++)
            ck_assert_msg(allows(schema, "t", test_format("{\"a\": %d}", value)) ==
                              (value >= bounds[i][0] && value <= bounds[i][1]),
                          "%d in %s", value, schema);
    }
}
END_TEST

START_TEST(only_the_tools_on_offer_can_be_called)
{
    ck_assert(allows("{}", "no\\\"args", "{}"));
    ck_assert(!allows("{}", "no\\\"args", "{\"a\": 1}"));
    ck_assert(!allows("{}", "other", "{}"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tokens");
    TCase *tests = test_case(suite, "tokens");
    tcase_add_checked_fixture(tests, load, unload);
    tcase_add_test(tests, text_never_becomes_a_special_token);
    tcase_add_loop_test(tests, the_grammar_keeps_a_schemas_shape, 0, OA_COUNT(shapes));
    tcase_add_test(tests, an_integer_is_allowed_exactly_within_its_bounds);
    tcase_add_test(tests, only_the_tools_on_offer_can_be_called);
    return suite;
}
