/* The generator on other people's files: the frozen contracts' originals, public contracts and JSON Schema's suite. */
#include "codegen/load/folder.h"
#include "tests/codegen/codegen.h"

static const char *const frozen[] = {"openapi-native-planes.yaml", "search.yaml"};
static const char *const public[] = {"museum.yaml", "ollama.yaml", "petstore-expanded.yaml", "qdrant.json"};

static oa_str_list files_in(const char *folder, const char *suffix)
{
    oa_str_list paths = {0};
    oa_error error;
    assert_ok(folder_find_files(folder, suffix, test_arena(), &paths, &error), error);
    ck_assert_uint_gt(paths.count, 0);
    return paths;
}

static const char *without_comments(const char *path)
{
    test_output output = test_run(C_COMPILER, "-fpreprocessed", "-dD", "-E", "-P", path);
    expect_status(0, output);
    return output.out;
}

START_TEST(an_original_generates_the_same_c_but_for_comments)
{
    const char *original = test_format(SHARED_DIR "/contracts/%s", frozen[_i]);
    const char *own = test_format(SOURCE_DIR "/contracts/%s", frozen[_i]);
    ck_assert_str_eq(expect_status(0, run_codegen("diff", original, own)), "The wire is the same.\n");
    expect_status(0,
                  run_codegen("generate", original, "--out", "theirs", "--fixtures", SOURCE_DIR "/contracts/fixtures"));
    expect_status(0, run_codegen("generate", own, "--out", "ours", "--fixtures", SOURCE_DIR "/contracts/fixtures"));

    oa_str_list paths = files_in("ours", "");
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i].ptr;
        const char *twin = test_format("theirs/%s", path + strlen("ours/"));
        if (oa_str_ends_with(paths.items[i], ".c") || oa_str_ends_with(paths.items[i], ".h"))
            ck_assert_msg(strcmp(without_comments(path), without_comments(twin)) == 0, "%s differs", twin);
    }
}

START_TEST(a_public_contract_compiles_without_a_warning)
{
    const char *contract = test_format(SHARED_DIR "/corpus/openapi/%s", public[_i]);
    expect_status(0, run_codegen("new", contract, "--out", ".", "--prefix", "api"));
    expect_status(0,
                  test_run("sh", "-c",
                           "flags='-Wall -Wextra -Wshadow -Werror -Igenerated/api -fsyntax-only' &&"
                           " cat main.c handlers/*.c generated/api/api_[tos]*.c generated/api/api_client.c > all.c &&"
                           " cat generated/api/*.h > all.cpp && " C_COMPILER " $flags -I\"$0\" all.c && " CXX_COMPILER
                           " $flags -I\"$0\" all.cpp",
                           SOURCE_DIR "/codegen/runtime/include"));
}

/* Whether a schema uses what lies outside the suite's files that we have. */
static bool is_out_of_scope(const char *schema)
{
    static const char *const marks[] = {"\"$id\"", "\"$anchor\"", "\"$ref\":\"http", "\"unevaluated",
                                        "\"dependentSchemas\""};
    for (size_t i = 0; i < OA_COUNT(marks); i++)
        if (strstr(schema, marks[i]))
            return true;
    return false;
}

static size_t run_group(const oa_json *group)
{
    const char *schema = oa_json_text(oa_json_get(group, "schema"), test_arena()).ptr;
    oa_json_array cases = is_out_of_scope(schema) ? (oa_json_array){0} : oa_json_get(group, "tests")->array;
    test_write_file("schema.json", schema);
    for (size_t i = 0; i < cases.count; i++) {
        const oa_json *data = oa_json_get(&cases.items[i], "data");
        bool is_valid = oa_json_is_true(oa_json_get(&cases.items[i], "valid"));
        test_write_file("data.json", oa_json_text(data, test_arena()).ptr);
        test_output output = run_codegen("validate", "schema.json", "data.json");
        ck_assert_msg(output.status == !is_valid, "%s on %s: %s%s", schema, test_read_file("data.json"), output.out,
                      output.err);
        if (is_valid)
            assert_json(data, output.out);
    }
    return cases.count;
}

START_TEST(validate_agrees_with_the_json_schema_suite)
{
    oa_str_list paths = files_in(SHARED_DIR "/corpus/json-schema", ".json");
    size_t count = 0;
    for (size_t i = 0; i < paths.count; i++) {
        oa_json_array groups = test_json(test_read_file(paths.items[i].ptr))->array;
        for (size_t j = 0; j < groups.count; j++)
            count += run_group(&groups.items[j]);
    }
    ck_assert_uint_ge(count, 671);
}

Suite *test_suite(void)
{
    test_require_shared();
    Suite *suite = suite_create("corpus");
    TCase *tests = test_case(suite, "corpus");
    tcase_add_loop_test(tests, an_original_generates_the_same_c_but_for_comments, 0, OA_COUNT(frozen));
    tcase_add_loop_test(tests, a_public_contract_compiles_without_a_warning, 0, OA_COUNT(public));
    tcase_add_test(tests, validate_agrees_with_the_json_schema_suite);
    return suite;
}
