#include "engine/base/secret.h"

#include "engine/base/keychain.h"
#include "tests/support/test.h"

#include <sys/stat.h>

START_TEST(sha256_gives_the_published_digest)
{
    assert_str(sha256_hex(OA_STR("abc"), test_arena()),
               "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}
END_TEST

START_TEST(a_secret_equals_only_itself)
{
    oa_str secret = secret_new(test_arena()), hash = sha256_hex(secret, test_arena());
    ck_assert_uint_eq(strspn(secret.ptr, "0123456789abcdef"), 64);
    ck_assert(secret_equal(oa_str_copy(test_arena(), secret), secret));
    ck_assert(!secret_equal(secret_new(test_arena()), secret));
    ck_assert(!secret_equal(oa_str_slice(secret, 0, 63), secret));
    ck_assert(secret_matches_hash(secret, hash));
    ck_assert(!secret_matches_hash(hash, hash));
    ck_assert(!secret_matches_hash(secret, oa_str_slice(hash, 0, 10)));
}
END_TEST

START_TEST(an_empty_secret_opens_nothing)
{
    ck_assert(!secret_equal(OA_STR(""), OA_STR("")));
    ck_assert(!secret_equal((oa_str){0}, (oa_str){0}));
    ck_assert(!secret_matches_hash(OA_STR(""), sha256_hex(OA_STR(""), test_arena())));
}
END_TEST

static unsigned mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_mode & 0777;
}

START_TEST(a_key_is_made_once_and_kept_private)
{
    oa_str first, second;
    bool created;
    oa_error error;
    assert_ok(keychain_ensure(".", "operator", test_arena(), &first, &created, &error), error);
    ck_assert(created);
    assert_ok(keychain_ensure(".", "operator", test_arena(), &second, &created, &error), error);
    ck_assert(!created && secret_equal(first, second));
    ck_assert_uint_eq(mode_of("keys"), 0700);
    ck_assert_uint_eq(mode_of("keys/operator"), 0600);
}
END_TEST

START_TEST(a_key_is_replaced_and_removed)
{
    oa_str secret;
    oa_error error;
    assert_ok(keychain_set(".", "token", OA_STR("one"), &error), error);
    assert_ok(keychain_set(".", "token", OA_STR("two"), &error), error);
    assert_ok(keychain_get(".", "token", test_arena(), &secret, &error), error);
    assert_str(secret, "two");
    assert_ok(keychain_remove(".", "token", &error), error);
    ck_assert(!keychain_get(".", "token", test_arena(), &secret, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_NOT_FOUND);
    ck_assert(!keychain_set(".", "../token", OA_STR("one"), &error));
}
END_TEST

START_TEST(a_key_saved_by_an_editor_is_read_but_an_empty_one_is_not)
{
    oa_str secret;
    oa_error error;
    test_write_file("keys/token", "\xEF\xBB\xBFsesame\r\n");
    assert_ok(keychain_get(".", "token", test_arena(), &secret, &error), error);
    assert_str(secret, "sesame");
    test_write_file("keys/token", "\n");
    ck_assert(!keychain_ensure(".", "token", test_arena(), &secret, NULL, &error));
    assert_contains(error.message, "is empty");
}
END_TEST

static const struct {
    const char *saved;
    const char *cause;
} unusable_keys[] = {
    {"\xFF\xFEs", "keys/upstream must be saved as UTF-8"},
    {"# for work\nsesame\n", "keys/upstream has several lines"},
    {"old\rsesame\r", "keys/upstream has several lines"},
    {"sesame\u00A0\n", "keys/upstream holds a no-break or zero-width space"},
    {"\u200Bsesame\n", "keys/upstream holds a no-break or zero-width space"},
};

START_TEST(a_key_that_could_never_match_is_named_and_kept)
{
    oa_str secret;
    oa_error error;
    test_write_file("keys/upstream", unusable_keys[_i].saved);
    ck_assert(!keychain_ensure(".", "upstream", test_arena(), &secret, NULL, &error));
    assert_contains(error.message, unusable_keys[_i].cause);
    ck_assert_str_eq(test_read_file("keys/upstream"), unusable_keys[_i].saved);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("secret");
    TCase *tests = test_case(suite, "secret");
    tcase_add_test(tests, sha256_gives_the_published_digest);
    tcase_add_test(tests, a_secret_equals_only_itself);
    tcase_add_test(tests, an_empty_secret_opens_nothing);
    tcase_add_test(tests, a_key_is_made_once_and_kept_private);
    tcase_add_test(tests, a_key_is_replaced_and_removed);
    tcase_add_test(tests, a_key_saved_by_an_editor_is_read_but_an_empty_one_is_not);
    tcase_add_loop_test(tests, a_key_that_could_never_match_is_named_and_kept, 0, OA_COUNT(unusable_keys));
    return suite;
}
