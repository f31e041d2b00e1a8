#include "engine/grants/grants.h"
#include "tests/support/test.h"

static oa_error error;

static bool compose(const char *flags, tools_grants *grants)
{
    oa_str_list list = {0};
    for (oa_str rest = oa_cstr(flags), flag; rest.len > 0 && oa_str_split(&rest, ' ', &flag);)
        OA_APPEND(test_arena(), &list, flag);
    return grants_compose(list, "/app", test_arena(), grants, &error);
}

static const char *const compositions[][2] = {
    {"", JSON({"read": ["."], "write": ["."]})},
     {"write:./src/ write:src exec:git", JSON({"read": ["."], "write": ["src"], "exec": ["git"]})},
                                              {"write:", JSON({"read": ["."]})},
                                               {"read:/app/docs write:/app", JSON({"read": ["docs"], "write": ["."]})},
                                                {"read: write: network:Example.COM:8443",
                                                 JSON({"network": ["example.com:8443"]})},
};

START_TEST(naming_a_kind_replaces_its_default)
{
    tools_grants grants;
    assert_ok(compose(compositions[_i][0], &grants), error);
    assert_json(tools_grants_to_json(&grants, test_arena()), compositions[_i][1]);
}
END_TEST

static const char *const bad_flags[][2] = {
    {"src", "KIND:SCOPE"},
    {"reed:src", "KIND:SCOPE"},
    {"read:/apple", "beneath the root"},
    {"read:~/notes", "beneath the root"},
    {"read:src/../..", "must not hold \"..\""},
    {"write:src/*.c", "not a pattern"},
    {"network:https://example.com/", "must be a host"},
    {"exec:git,make", "must be one name"},
};

START_TEST(a_bad_flag_is_quoted_with_its_fault)
{
    tools_grants grants;
    ck_assert(!compose(bad_flags[_i][0], &grants));
    assert_contains(error.message, test_format("--grant %s: ", bad_flags[_i][0]));
    assert_contains(error.message, bad_flags[_i][1]);
}
END_TEST

START_TEST(every_fault_in_a_spec_has_its_pointer)
{
    tools_grants grants;
    ck_assert(!grants_parse(test_json(JSON({"read": [".", ".."], "network": ["a b"]})), test_arena(), &grants, &error));
    ck_assert_uint_eq(error.violations.count, 2);
    assert_str(error.violations.items[0].path, "/read/1");
    assert_str(error.violations.items[1].path, "/network/0");
    ck_assert(!grants_parse(test_json(JSON({"shell": ["sh"]})), test_arena(), &grants, &error));
    assert_contains(error.message, "shell");
}
END_TEST

static const struct {
    const char *kind, *scope, *wanted;
    bool covered;
} coverings[] = {
    {"read", ".", "a/b", true},
    {"read", ".", "/a", false},
    {"read", "src", "src/a", true},
    {"read", "src", "src2", false},
    {"read", "src/a", "src", false},
    {"exec", "git", "./git", false},
    {"exec", "*", "make", true},
    {"exec", "make", "*", false},
    {"network", "example.com", "example.com:443", true},
    {"network", "example.com", "www.example.com:443", false},
    {"network", "example.com:443", "example.com:80", false},
    {"network", "example.com:443", "example.com", false},
    {"network", "*.example.com", "a.b.example.com:80", true},
    {"network", "*.example.com", "badexample.com:80", false},
    {"network", "[::1]", "[::1]:80", true},
};

START_TEST(a_scope_covers_whole_names_only)
{
    tools_grant_kind kind = tools_grant_kind_named(oa_cstr(coverings[_i].kind));
    ck_assert(grants_scope_covers(kind, oa_cstr(coverings[_i].scope), oa_cstr(coverings[_i].wanted)) ==
              coverings[_i].covered);
}
END_TEST

START_TEST(a_shell_reads_a_command_back_word_for_word)
{
    tools_grants grants = {0};
    grants_add(&grants, TOOLS_GRANT_KIND_READ, OA_STR("it's $(here) *"), test_arena());
    oa_str command = grants_command(&grants, "/my app", test_arena());
    ck_assert_str_eq(test_run("sh", "-c", test_format("printf '%%s|' %s", command.ptr)).out,
                     "conifer|serve|--root|/my app|--grant|read:it's $(here) *|--grant|write:|");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("grants");
    TCase *tests = test_case(suite, "grants");
    tcase_add_loop_test(tests, naming_a_kind_replaces_its_default, 0, OA_COUNT(compositions));
    tcase_add_loop_test(tests, a_bad_flag_is_quoted_with_its_fault, 0, OA_COUNT(bad_flags));
    tcase_add_test(tests, every_fault_in_a_spec_has_its_pointer);
    tcase_add_loop_test(tests, a_scope_covers_whole_names_only, 0, OA_COUNT(coverings));
    tcase_add_test(tests, a_shell_reads_a_command_back_word_for_word);
    return suite;
}
