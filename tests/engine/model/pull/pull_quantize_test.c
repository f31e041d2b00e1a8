/* Our blocks, as llama.cpp reads them and beside those that it makes. */
#include "engine/model/pull/quantize.h"
#include "tests/support/test.h"

#include <ggml.h>
#include <math.h>
#include <stdlib.h>

#define COUNT 16384

static const weight_type types[] = {WEIGHTS_Q8_0, WEIGHTS_Q4_0, WEIGHTS_Q5_0, WEIGHTS_Q4_K, WEIGHTS_Q5_K, WEIGHTS_Q6_K};

static float weights[COUNT];

/* The size of the blocks' error, as a share of the weights' own. */
static double error_of(weight_type type, const void *blocks)
{
    float *read = OA_NEW_ARRAY(test_arena(), float, COUNT);
    ggml_get_type_traits((enum ggml_type)type)->to_float(blocks, read, COUNT);
    double error = 0, size = 0;
    for (size_t i = 0; i < COUNT; i++) {
        error += pow(read[i] - weights[i], 2);
        size += pow(weights[i], 2);
    }
    return error == 0 ? 0 : sqrt(error / size);
}

static double our_error(weight_type type)
{
    float *blocks = OA_NEW_ARRAY(test_arena(), float, COUNT);
    quantize_row(type, weights, COUNT, blocks);
    return error_of(type, blocks);
}

static double library_error(weight_type type)
{
    float *blocks = OA_NEW_ARRAY(test_arena(), float, COUNT);
    size_t bytes = ggml_quantize_chunk((enum ggml_type)type, weights, blocks, 0, 1, COUNT, NULL);
    ck_assert_uint_eq(quantize_row_bytes(type, COUNT), bytes);
    return error_of(type, blocks);
}

static float bell_shaped(void)
{
    return (float)(drand48() + drand48() + drand48() + drand48() - 2) / 20;
}

static float with_outliers(void)
{
    return bell_shaped() * (drand48() < 0.01 ? 12 : 1);
}

static float all_positive(void)
{
    return 1 + bell_shaped();
}

static float mostly_zero(void)
{
    return drand48() < 0.02 ? bell_shaped() : 0;
}

static float (*const distributions[])(void) = {bell_shaped, with_outliers, all_positive, mostly_zero};

START_TEST(weights_lose_no_more_than_the_library_would_lose)
{
    for (size_t kind = 0; kind < OA_COUNT(distributions); kind++) {
        for (size_t i = 0; i < COUNT; i++)
            weights[i] = distributions[kind]();
        double ours = our_error(types[_i]), theirs = library_error(types[_i]);
        ck_assert_msg(ours <= theirs * 1.02 + 0.003 * (kind == 3), "distribution %zu: %g against %g", kind, ours,
                      theirs);
    }
}
END_TEST

START_TEST(equal_weights_survive_from_zero_to_the_largest)
{
    const float values[] = {0, 0.25F, -0.25F, QUANTIZE_LARGEST_WEIGHT, -QUANTIZE_LARGEST_WEIGHT};
    for (size_t value = 0; value < OA_COUNT(values); value++) {
        for (size_t i = 0; i < COUNT; i++)
            weights[i] = values[value];
        ck_assert_double_lt(our_error(types[_i]), 0.002);
    }
}
END_TEST

START_TEST(weights_too_small_for_any_scale_become_zero)
{
    for (size_t i = 0; i < COUNT; i++)
        weights[i] = bell_shaped() * powf(10, -12 - (float)(i >> 9));
    ck_assert_double_eq(our_error(types[_i]), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pull_quantize");
    TCase *tests = test_case(suite, "quantize");
    tcase_add_loop_test(tests, weights_lose_no_more_than_the_library_would_lose, 0, OA_COUNT(types));
    tcase_add_loop_test(tests, equal_weights_survive_from_zero_to_the_largest, 0, OA_COUNT(types));
    tcase_add_loop_test(tests, weights_too_small_for_any_scale_become_zero, 0, OA_COUNT(types));
    return suite;
}
