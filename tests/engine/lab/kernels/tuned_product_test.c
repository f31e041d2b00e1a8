/* Every build of the tuned matrix product that this processor can run, beside llama.cpp's own op. */
#include "engine/lab/kernels/builtin.h"
#include "engine/lab/worker/node.h"
#include "tests/support/test.h"

#include <ggml-backend.h>
#include <llama.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* As a share of a typical value. llama.cpp keeps the scales of rounded inputs in half precision. */
#define TOLERANCE 0.01

static const enum ggml_type types[] = {GGML_TYPE_Q8_0, GGML_TYPE_Q4_0, GGML_TYPE_Q5_0, GGML_TYPE_Q4_K,
                                       GGML_TYPE_Q5_K, GGML_TYPE_Q6_K, GGML_TYPE_F16};

typedef struct shape {
    int64_t blocks; /* in a row; a block of halves is 8 */
    int64_t rows;
    int64_t tokens;
    int64_t matrices; /* of weights; 0 means 1, here and below */
    int64_t sharing;  /* how many matrices of inputs meet each of them */
    int64_t outer;    /* the inputs' last dimension, over which the weights repeat */
    bool interleaved; /* matrices take turns row by row, as the heads of attention do */
} shape;

static const shape shapes[] = {
    {.blocks = 1, .rows = 1, .tokens = 1},
    {.blocks = 1, .rows = 1, .tokens = 5},
    {.blocks = 3, .rows = 17, .tokens = 1},
    {.blocks = 2, .rows = 35, .tokens = 2},
    {.blocks = 7, .rows = 33, .tokens = 3},
    {.blocks = 4, .rows = 64, .tokens = 8},
    {.blocks = 25, .rows = 70, .tokens = 7},
    {.blocks = 1, .rows = 47, .tokens = 131},
    {.blocks = 2, .rows = 18, .tokens = 1, .matrices = 3, .sharing = 2},
    {.blocks = 2, .rows = 18, .tokens = 1, .matrices = 2, .sharing = 7, .outer = 2, .interleaved = true},
    {.blocks = 1, .rows = 37, .tokens = 26, .matrices = 3, .sharing = 3, .outer = 2, .interleaved = true},
    {.blocks = 515, .rows = 3, .tokens = 2},
};

static struct ggml_context *memory;

static void start(void)
{
    memory = ggml_init((struct ggml_init_params){.mem_size = 1 << 20, .no_alloc = true});
}

static void stop(void)
{
    ggml_free(memory);
}

/* The page after a tensor is not mapped, so touching a byte too many ends the test. */
static struct ggml_tensor *with_data(struct ggml_tensor *tensor)
{
    size_t page = (size_t)getpagesize(), bytes = ggml_nbytes(tensor), room = roundup(bytes, page);
    char *pages = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(pages != MAP_FAILED && mprotect(pages + room, page, PROT_NONE) == 0);
    tensor->data = pages + room - bytes;
    return tensor;
}

static float random_value(int64_t index)
{
    return (float)(drand48() - 0.45) * (float)(1 + index / 16 % 3);
}

static struct ggml_tensor *filled(enum ggml_type type, const int64_t size[4], bool interleaved, float (*value)(int64_t))
{
    struct ggml_tensor *tensor =
        with_data(ggml_new_tensor_4d(memory, type, size[0], size[1 + interleaved], size[2 - interleaved], size[3]));
    float *values = OA_NEW_ARRAY(test_arena(), float, (size_t)ggml_nelements(tensor));
    for (int64_t i = 0; i < ggml_nelements(tensor); i++)
        values[i] = value(i);
    ggml_quantize_chunk(type, values, tensor->data, 0, ggml_nrows(tensor), size[0], NULL);
    return interleaved ? ggml_permute(memory, tensor, 0, 2, 1, 3) : tensor;
}

static struct ggml_tensor *library_product(struct ggml_tensor *weights, struct ggml_tensor *inputs)
{
    struct ggml_tensor *product = with_data(ggml_mul_mat(memory, weights, inputs));
    struct ggml_cgraph *graph = ggml_new_graph_custom(memory, 8, false);
    ggml_build_forward_expand(graph, product);
    ggml_backend_t processor = ggml_backend_init_by_type(GGML_BACKEND_DEVICE_TYPE_CPU, NULL);
    ggml_backend_set_n_threads_t set_threads = (ggml_backend_set_n_threads_t)ggml_backend_reg_get_proc_address(
        ggml_backend_reg_by_name("CPU"), "ggml_backend_set_n_threads");
    set_threads(processor, 1);
    ck_assert_int_eq(ggml_backend_graph_compute(processor, graph), GGML_STATUS_SUCCESS);
    ggml_backend_free(processor);
    return product;
}

/* The threads never wait for one another, so they can take turns. What none of them writes stays NaN. */
static const float *tuned_product(const conifer_kernel *kernel, const struct ggml_tensor *expected, int threads)
{
    struct ggml_tensor node = *expected;
    memset(with_data(&node)->data, 0xFF, ggml_nbytes(&node));
    conifer_call call = {.threads = threads};
    node_describe(&node, NODE_MUL_MAT, &call);
    ck_assert(kernel->accepts(&call));
    for (call.thread = 0; call.thread < threads; call.thread++)
        kernel->run(&call);
    return node.data;
}

static void assert_every_variant_agrees(const struct ggml_tensor *expected, double allowed)
{
    builtin_kernel_list variants = builtin_variants(test_arena());
    for (const builtin_kernel *variant = variants.items; variant < variants.items + variants.count; variant++) {
        const float *alone = tuned_product(variant->kernel, expected, 1), *wanted = expected->data;
        for (int64_t i = 0; i < ggml_nelements(expected); i++) {
            if (!(fabsf(alone[i] - wanted[i]) <= allowed))
                ck_abort_msg("%s on %s: value %d is %g, not %g", variant->name, ggml_type_name(expected->src[0]->type),
                             (int)i, alone[i], wanted[i]);
        }
        for (int threads = 2; threads <= 11; threads += 3)
            ck_assert_mem_eq(tuned_product(variant->kernel, expected, threads), alone, ggml_nbytes(expected));
    }
}

START_TEST(any_shape_gives_the_librarys_product_on_any_number_of_threads)
{
    enum ggml_type type = types[_i % OA_COUNT(types)];
    shape given = shapes[_i / OA_COUNT(types)];
    int64_t columns = given.blocks * MAX(ggml_blck_size(type), 8), matrices = MAX(given.matrices, 1);
    const int64_t weights[] = {columns, given.rows, matrices, 1};
    const int64_t inputs[] = {columns, given.tokens, matrices * MAX(given.sharing, 1), MAX(given.outer, 1)};
    assert_every_variant_agrees(library_product(filled(type, weights, given.interleaved, random_value),
                                                filled(GGML_TYPE_F32, inputs, given.interleaved, random_value)),
                                sqrt((double)columns) * 0.4 * TOLERANCE);
}
END_TEST

static float extreme_weight(int64_t index)
{
    return index / 256 % 2 ? 1 : -1;
}

/* A token each of the highest bytes, the lowest, zeros, and values too small to round. */
static float extreme_input(int64_t index)
{
    const float values[] = {127, -127, 0, 1e-38F};
    return values[index / 256];
}

START_TEST(extreme_values_do_not_overflow)
{
    struct ggml_tensor *weights = filled(types[_i], (int64_t[]){256, 2, 1, 1}, false, extreme_weight);
    for (int64_t tokens = 2; tokens <= 4; tokens += 2) {
        struct ggml_tensor *inputs = filled(GGML_TYPE_F32, (int64_t[]){256, tokens, 1, 1}, false, extreme_input);
        assert_every_variant_agrees(library_product(weights, inputs), 1);
    }
}
END_TEST

START_TEST(other_types_and_ragged_halves_are_left_to_the_library)
{
    const conifer_tensor declined[] = {
        {.type = GGML_TYPE_Q3_K, .shape = {256}},
        {.type = GGML_TYPE_F32, .shape = {256}},
        {.type = GGML_TYPE_F16, .shape = {36}},
    };
    const conifer_kernel *kernel = builtin_variants(test_arena()).items[0].kernel;
    for (size_t i = 0; i < OA_COUNT(declined); i++)
        ck_assert(!kernel->accepts(&(conifer_call){.inputs = {declined[i]}}));
}
END_TEST

Suite *test_suite(void)
{
    oa_arena arena = {0};
    size_t variants = builtin_variants(&arena).count;
    oa_arena_free(&arena);
    if (variants == 0)
        test_skip("this processor lacks AVX2");
    llama_backend_init();

    Suite *suite = suite_create("tuned_product");
    TCase *tests = test_case(suite, "product");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_loop_test(tests, any_shape_gives_the_librarys_product_on_any_number_of_threads, 0,
                        OA_COUNT(shapes) * OA_COUNT(types));
    tcase_add_loop_test(tests, extreme_values_do_not_overflow, 0, OA_COUNT(types));
    tcase_add_test(tests, other_types_and_ragged_halves_are_left_to_the_library);
    return suite;
}
