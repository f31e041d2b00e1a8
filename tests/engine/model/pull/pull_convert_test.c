/* Converted checkpoints, as llama.cpp reads and runs them. */
#include "tests/engine/model/pull/reference_llama.h"

#include <gguf.h>
#include <llama.h>
#include <math.h>

#define BYTE(letter) (3 + (letter))
#define UNQUANTIZED_WIDTH 48

static void ignore_log(enum ggml_log_level level, const char *text, void *context)
{
    (void)level, (void)text, (void)context;
}

static struct llama_model *convert_and_load(const char *type)
{
    oa_error error;
    assert_ok(tiny_checkpoint_convert_to("tiny", type, &error), error);
    llama_log_set(ignore_log, NULL);
    llama_backend_init();
    struct llama_model_params options = llama_model_default_params();
    options.n_gpu_layers = 0;
    struct llama_model *model = llama_model_load_from_file("tiny/model.gguf", options);
    ck_assert_ptr_nonnull(model);
    return model;
}

/* The size of the logits' error, as a share of their own. */
static double error_as(const char *type, reference_llama reference)
{
    llama_token prompt[24];
    for (size_t i = 0; i < OA_COUNT(prompt); i++)
        prompt[i] = (llama_token)((1 + i * 37) % TINY_TOKENS);
    struct llama_model *model = convert_and_load(type);
    struct llama_context_params options = llama_context_default_params();
    options.n_threads = options.n_threads_batch = 1;
    struct llama_context *context = llama_init_from_model(model, options);
    ck_assert_int_eq(llama_decode(context, llama_batch_get_one(prompt, OA_COUNT(prompt))), 0);

    const float *logits = llama_get_logits_ith(context, -1);
    const double *expected = reference_llama_logits(reference, prompt, OA_COUNT(prompt));
    double error = 0, size = 0;
    for (size_t i = 0; i < TINY_TOKENS; i++) {
        error += pow(logits[i] - expected[i], 2);
        size += pow(expected[i], 2);
    }
    llama_free(context);
    llama_model_free(model);
    return sqrt(error / size);
}

static double error_against(reference_llama reference)
{
    return error_as("Q8_0", reference);
}

static const tiny_checkpoint layouts[] = {
    {.width = UNQUANTIZED_WIDTH, .dtype = "F32"},
    {.width = UNQUANTIZED_WIDTH, .dtype = "F16", .tied = true},
    {.width = UNQUANTIZED_WIDTH, .dtype = "BF16", .sharded = true},
    {.width = UNQUANTIZED_WIDTH, .added = "model.layers.0.self_attn.rotary_emb.inv_freq"},
    {.width = 64},
};

START_TEST(the_logits_are_those_of_the_checkpoint)
{
    tiny_checkpoint shape = layouts[_i];
    tiny_checkpoint_write("tiny", shape);
    ck_assert_double_lt(error_against((reference_llama){.width = shape.width, .tied = shape.tied}), 0.04);
}
END_TEST

static const struct {
    const char *type;
    size_t width;
    const char *tensors; /* the types of the output, and of the first block's queries and values */
} sizes[] = {
    {"Q6_K", 256, "q6_K q6_K q6_K"}, {"Q5_K_M", 256, "q6_K q5_K q6_K"}, {"Q4_K_M", 256, "q6_K q4_K q6_K"},
    {"Q4_0", 256, "q6_K q4_0 q4_0"}, {"Q4_K_M", 64, "q8_0 q5_0 q8_0"},  {"Q4_0", UNQUANTIZED_WIDTH, "f32 f32 f32"},
};

static const char *type_of(const char *tensor)
{
    struct gguf_context *file = gguf_init_from_file("tiny/model.gguf", (struct gguf_init_params){.no_alloc = true});
    const char *name = ggml_type_name(gguf_get_tensor_type(file, gguf_find_tensor(file, tensor)));
    gguf_free(file);
    return name;
}

START_TEST(a_smaller_size_keeps_more_of_what_matters_and_fits_any_width)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){.width = sizes[_i].width});
    llama_model_free(convert_and_load(sizes[_i].type));
    ck_assert_str_eq(test_format("%s %s %s", type_of("output.weight"), type_of("blk.0.attn_q.weight"),
                                 type_of("blk.0.attn_v.weight")),
                     sizes[_i].tensors);
}
END_TEST

/* Random weights magnify the rounding. Unrelated logits would give 1.4. */
START_TEST(a_smaller_size_stays_near_the_checkpoint)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){.width = 64});
    ck_assert_double_lt(error_as("Q4_K_M", (reference_llama){.width = 64}), 0.25);
}
END_TEST

static double scale_linearly(double frequency)
{
    return frequency / 4;
}

static double scale_as_llama3(double frequency)
{
    double wavelength = 2 * M_PI / frequency, smooth = (64 / wavelength - 1) / (4 - 1);
    if (wavelength < 64.0 / 4)
        return frequency;
    return wavelength > 64 ? frequency / 8 : (1 - smooth) * frequency / 8 + smooth * frequency;
}

/* clang-format off */
static const struct {
    const char *config;
    double (*scale)(double frequency);
} scalings[] = {
    {JSON("rope_scaling": {"type": "linear", "factor": 4.0},), scale_linearly},
    {JSON("rope_parameters": {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
                              "original_max_position_embeddings": 64},), scale_as_llama3},
};
/* clang-format on */

START_TEST(rope_scaling_is_carried_over)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){.width = UNQUANTIZED_WIDTH, .config = scalings[_i].config});
    reference_llama reference = {.width = UNQUANTIZED_WIDTH};
    ck_assert_double_gt(error_against(reference), 0.06);
    reference.scale_frequency = scalings[_i].scale;
    ck_assert_double_lt(error_against(reference), 0.02);
}
END_TEST

static const char *tokenize(const struct llama_model *model, const char *text)
{
    llama_token tokens[32];
    int count = llama_tokenize(llama_model_get_vocab(model), text, (int)strlen(text), tokens, 32, true, true);
    oa_buf ids = {.arena = test_arena()};
    for (int i = 0; i < count; i++)
        oa_buf_printf(&ids, "%s%d", i ? " " : "", tokens[i]);
    return oa_buf_str(&ids).ptr;
}

START_TEST(a_byte_level_tokenizer_keeps_its_merges_and_special_tokens)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){0});
    struct llama_model *model = convert_and_load("Q8_0");
    const struct llama_vocab *vocabulary = llama_model_get_vocab(model);
    ck_assert_str_eq(tokenize(model, "abc bc<tool>é</s>"),
                     test_format("1 %d 260 261 266 %d %d 2", BYTE('a'), BYTE(0xC3), BYTE(0xA9)));
    ck_assert_int_eq(llama_vocab_eos(vocabulary), 2);
    ck_assert(llama_vocab_is_control(vocabulary, 1) && !llama_vocab_is_control(vocabulary, 266));
    ck_assert_str_eq(llama_model_chat_template(model, NULL), "T");
    llama_model_free(model);
}
END_TEST

START_TEST(a_sentencepiece_tokenizer_merges_in_order_and_falls_back_to_bytes)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){.sentencepiece = true});
    test_write_file("tiny/chat_template.jinja", "from the file");
    struct llama_model *model = convert_and_load("Q8_0");
    ck_assert_str_eq(tokenize(model, "abc bcé"), test_format("1 265 262 260 261 %d %d", BYTE(0xC3), BYTE(0xA9)));
    ck_assert_str_eq(llama_model_chat_template(model, NULL), "from the file");
    llama_model_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pull_convert");
    TCase *tests = test_case(suite, "convert");
    tcase_add_loop_test(tests, the_logits_are_those_of_the_checkpoint, 0, OA_COUNT(layouts));
    tcase_add_loop_test(tests, a_smaller_size_keeps_more_of_what_matters_and_fits_any_width, 0, OA_COUNT(sizes));
    tcase_add_test(tests, a_smaller_size_stays_near_the_checkpoint);
    tcase_add_loop_test(tests, rope_scaling_is_carried_over, 0, OA_COUNT(scalings));
    tcase_add_test(tests, a_byte_level_tokenizer_keeps_its_merges_and_special_tokens);
    tcase_add_test(tests, a_sentencepiece_tokenizer_merges_in_order_and_falls_back_to_bytes);
    return suite;
}
