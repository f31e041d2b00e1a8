#include "codegen/emit/reference/markdown.h"
#include "tests/support/test.h"

static const char *reference_of(const char *contract)
{
    test_output run = test_run(BUILD_DIR "/conifer-codegen", "generate", contract, "--out", "out", "--prefix", "api");
    ck_assert_msg(run.status == 0, "%s", run.err);
    return test_read_file("out/reference.md");
}

static const char *const passages[] = {
    "A comment ends with */ and a tag is \\<b>.\n",
    "- `http://127.0.0.1:9000/zoo`\n",
    "| [`put-pen`](#api_put_pen) | `PUT /pens/{id}/{name}.json` |",
    "- **`deep`** (object, in the query)\n  - **`min`** (integer)\n",
    "- **Optional body** ([`Pen`](#api_pen))\n",
    "- **5XX** (string, as `text/plain`): Broken.\n",
    "- **200** ([`Animal`](#api_animal), one to a line, as `application/x-ndjson`): Each.\n",
    "the items are in `rows`. For the next page, send the reply's `next` as `after`",
    "- `kind: \"house\"` ([`cat`](#api_cat))\n- `kind: \"wild\"` ([`Cat`](#api_cat_2))\n",
    "- **`id`** (integer, required, int64)\n",
    "- **`counts`** (map of integer)\n",
    "- **`neighbours`** (array of ([`Pen`](#api_pen) or string))\n",
};

START_TEST(says_what_the_contract_does)
{
    const char *page = reference_of(SOURCE_DIR "/tests/codegen/js/zoo.yaml");
    for (size_t i = 0; i < OA_COUNT(passages); i++)
        assert_contains(page, passages[i]);
}
END_TEST

static const char *const contracts[] = {
    SOURCE_DIR "/contracts/openapi-native-planes.yaml",
    SOURCE_DIR "/contracts/search.yaml",
    SOURCE_DIR "/tests/codegen/js/zoo.yaml",
};

START_TEST(every_link_leads_somewhere)
{
    const char *page = reference_of(contracts[_i]);
    size_t links = 0;
    for (const char *link = strstr(page, "](#"); link; link = strstr(link, "](#"), links++) {
        link += strlen("](#");
        const char *name = test_format("%.*s", (int)strcspn(link, ")"), link);
        bool is_heading = strcmp(name, "credentials") == 0;
        ck_assert_msg(strstr(page, is_heading ? "\n## Credentials\n" : test_format("<a id=\"%s\">", name)), "%s", name);
    }
    ck_assert_uint_gt(links, 10);
}
END_TEST

static const char *const prose[][2] = {
    {"`t<n>` or t<n>, \\<a", "`t<n>` or t\\<n>, \\<a"},
    {"``a ` <b`` `<i", "``a ` <b`` \\`\\<i"},
    {"# Title\nText\x1b[0m", "**Title**\n\n  Text [0m"},
    {"See:\n```sh\n# a <b>\n```\n<c>", "See:\n  ```sh\n  # a <b>\n  ```\n  \\<c>"},
    {"```\nnever closed", "\n  ```\n  never closed\n  ```"},
};

START_TEST(prose_stays_in_its_place)
{
    oa_buf out = {.arena = test_arena()};
    markdown_prose(&out, 2, oa_cstr(prose[_i][0]));
    ck_assert_str_eq(oa_buf_str(&out).ptr, prose[_i][1]);
}
END_TEST

START_TEST(any_name_is_one_code_span)
{
    ck_assert_str_eq(markdown_code(OA_STR("`a``\nb"), test_arena()), "``` `a`` b ```");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reference");
    TCase *tests = test_case(suite, "reference");
    tcase_add_test(tests, says_what_the_contract_does);
    tcase_add_loop_test(tests, every_link_leads_somewhere, 0, OA_COUNT(contracts));
    tcase_add_loop_test(tests, prose_stays_in_its_place, 0, OA_COUNT(prose));
    tcase_add_test(tests, any_name_is_one_code_span);
    return suite;
}
