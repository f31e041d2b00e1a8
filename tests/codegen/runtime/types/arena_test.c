#include "oa/type.h"
#include "tests/support/test.h"

START_TEST(lists_keep_their_items_as_they_grow)
{
    oa_int_list evens = {0};
    oa_int_list odds = {0};
    for (int64_t i = 0; i < 100000; i++) {
        OA_APPEND(test_arena(), &evens, 2 * i);
        *OA_PUSH(test_arena(), &odds) = 2 * i + 1;
    }
    size_t intact = 0;
    for (size_t i = 0; i < evens.count; i++)
        intact += evens.items[i] == 2 * (int64_t)i && odds.items[i] == evens.items[i] + 1;
    ck_assert_uint_eq(intact, 100000);
}
END_TEST

START_TEST(pushing_leaves_borrowed_items_alone)
{
    int64_t borrowed[] = {1, 2, 99};
    oa_int_list list = {.items = borrowed, .count = 2};
    OA_APPEND(test_arena(), &list, 3);
    ck_assert_int_eq(borrowed[2], 99);
    ck_assert(list.count == 3 && list.items[0] == 1 && list.items[2] == 3);
}
END_TEST

START_TEST(memory_after_a_reset_is_reused_and_zeroed)
{
    oa_arena arena = {0};
    char *first = memset(oa_arena_alloc(&arena, 100), 'x', 100);
    oa_arena_reset(&arena);
    char *second = OA_NEW_ARRAY(&arena, char, 100);
    ck_assert_ptr_eq(first, second);
    ck_assert_int_eq(second[99], 0);
    oa_arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("arena");
    TCase *tests = test_case(suite, "arena");
    tcase_add_test(tests, lists_keep_their_items_as_they_grow);
    tcase_add_test(tests, pushing_leaves_borrowed_items_alone);
    tcase_add_test(tests, memory_after_a_reset_is_reused_and_zeroed);
    return suite;
}
