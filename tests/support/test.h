/*
 * What every test program gets.
 *
 * Each test runs in a process of its own, in an empty scratch folder, with HOME and CONIFER_HOME pointing into it.
 * SOURCE_DIR and BUILD_DIR are string literals that name the checkout and the build folder.
 */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "oa/json.h"

#include <check.h>

/* Each test program defines this. */
Suite *test_suite(void);

/* Adds a case whose tests get the scratch folder and a generous time limit. */
TCase *test_case(Suite *suite, const char *name);

/* From test_suite(): ends the program as skipped. */
_Noreturn void test_skip(const char *why);

/* From test_suite(): skips the program unless the folder of shared test material lies beside the checkout. */
void test_require_shared(void);
#define SHARED_DIR SOURCE_DIR "/../shared"

/* Lives as long as the test. For the test's own thread only. */
oa_arena *test_arena(void);
OA_PRINTF(1, 2) const char *test_format(const char *format, ...);

/* The absolute path of `name` in the scratch folder. */
const char *test_path(const char *name);

/* These fail the test if they cannot do their job. Writing creates the folders on the way. */
void test_write_file(const char *path, const char *content);
const char *test_read_file(const char *path);
bool test_file_exists(const char *path);
const oa_json *test_json(const char *text);

typedef struct test_output {
    int status; /* the exit status, or 128 plus the signal */
    const char *out;
    const char *err;
} test_output;

/* Runs a program to its end, without a shell and with nothing on its standard input. */
test_output test_run_argv(const char *const *argv);
#define test_run(...) test_run_argv((const char *const[]){__VA_ARGS__, NULL})

#define assert_str(actual, expected) ck_assert_str_eq(test_format("%.*s", OA_STR_ARG(actual)), (expected))

#define assert_contains(text, part) \
    ck_assert_msg(strstr((text), (part)), "\"%.300s\" is not in \"%.2000s\"", (part), (text))

/* Compares a generic value with JSON text, in any order of members. */
#define assert_json(actual, expected)                                                     \
    ck_assert_msg(oa_json_equal((actual), test_json(expected)), "%.1500s is not %.1500s", \
                  oa_json_text((actual), test_arena()).ptr, (expected))

/* For a call that takes `&error` and should succeed. */
#define assert_ok(call, error) ck_assert_msg((call), "%s", (error).message)

/* JSON without the backslashes: JSON({"a": 1}). */
#define JSON(...) #__VA_ARGS__

#endif
