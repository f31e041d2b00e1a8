/* Runs a fuzz target as a seeded property test: on each of its seeds, and on the same mutations of them every time. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define SEPARATOR "\n%%\n"
#define MUTANTS_OF_A_SEED 150

static oa_arena lasting;
static unsigned short dice[3] = {1, 2, 3};

static const char *const splices[] = {
    "",     "0",    "-1", "1e308", "9223372036854775807", "null", "\"", "\\u0000", "\\ud83d", "é", "😀",
    "\xff", "\r\n", "{{", "(",
};

static size_t below(size_t bound)
{
    return (size_t)nrand48(dice) % bound;
}

static oa_str any_part(oa_str text, size_t longest)
{
    size_t from = below(text.len + 1);
    size_t to = from + below(longest + 1);
    return oa_str_slice(text, from, to < text.len ? to : text.len);
}

/* Replaces a few bytes with a troublesome value, or with another part of the seed. */
static oa_str mutate(oa_str seed, oa_arena *arena)
{
    oa_str cut = any_part(seed, 4);
    size_t from = (size_t)(cut.ptr - seed.ptr);
    oa_buf mutant = {.arena = arena};
    oa_buf_add(&mutant, oa_str_slice(seed, 0, from));
    oa_buf_add(&mutant, below(3) ? oa_cstr(splices[below(OA_COUNT(splices))]) : any_part(seed, 40));
    oa_buf_add(&mutant, oa_str_slice(seed, from + cut.len, seed.len));
    return oa_buf_str(&mutant);
}

START_TEST(seeds_are_accepted_and_their_mutants_do_no_harm)
{
    test_output made = test_run(SOURCE_DIR "/tests/fuzz/make_home.sh", BUILD_DIR "/conifer");
    ck_assert_msg(made.status == 0, "%s", made.err);
    fuzz_open(&lasting);
    for (const char *rest = test_read_file(SEEDS); *rest;) {
        const char *end = strstr(rest, SEPARATOR);
        oa_str seed = oa_cstr(test_format("%.*s", (int)(end ? (size_t)(end - rest) : strlen(rest)), rest));
        rest += seed.len + (end ? strlen(SEPARATOR) : 0);
        ck_assert_msg(fuzz_one(seed, test_arena()), "this seed was refused: %.1000s", seed.ptr);
        for (int i = 0; i < MUTANTS_OF_A_SEED; i++) {
            oa_arena arena = {0};
            fuzz_one(mutate(seed, &arena), &arena);
            oa_arena_free(&arena);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("replay");
    tcase_add_test(test_case(suite, "replay"), seeds_are_accepted_and_their_mutants_do_no_harm);
    return suite;
}
