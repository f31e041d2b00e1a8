/* What people type, and the file that it means. */
#include "engine/model/pull/selection.h"
#include "tests/support/test.h"

#define QUANTS "README.md m-f16.gguf m-Q4_K_M.gguf m.q8_0.gguf m-IQ4_0.gguf mmproj-m-Q8_0.gguf"
#define SHARDS "config.json onnx/config.json model-00001-of-00002.safetensors model-00002-of-00002.safetensors"

static const struct {
    const char *typed;
    const char *files;
    const char *source; /* or else */
    const char *refusal;
} cases[] = {
    {"o/r", QUANTS, .source = "o/r:m.q8_0.gguf"},
    {" o/r/ \r\n", QUANTS, .source = "o/r:m.q8_0.gguf"},
    {"o/r:q4_k_m", QUANTS, .source = "o/r:m-Q4_K_M.gguf"},
    {"o/r:m-f16", QUANTS, .source = "o/r:m-f16.gguf"},
    {"o/r:M-F16.GGUF", QUANTS, .source = "o/r:m-f16.gguf"},
    {"hf.co/o/r:F16", QUANTS, .source = "o/r:m-f16.gguf"},
    {"https://huggingface.co/o/r/tree/main", QUANTS, .source = "o/r:m.q8_0.gguf"},
    {"https://huggingface.co/o/r/resolve/main/m-f16.gguf?download=true", QUANTS, .source = "o/r:m-f16.gguf"},
    {"o/r", "sub/only.gguf", .source = "o/r:sub/only.gguf"},
    {"o/r:b/m.gguf", "a/m.gguf b/m.gguf", .source = "o/r:b/m.gguf"},
    {"o/r", "m-Q8_0-00001-of-00002.gguf m-Q8_0-00002-of-00002.gguf m-Q4_0.gguf", .source = "o/r:m-Q4_0.gguf"},
    {"o/r", SHARDS, .source = "o/r"},
    {"o/r:Q8_0", SHARDS, .source = "o/r"},
    {"o/r:q4_0", SHARDS, .source = "o/r:Q4_0"},
    {"o/r:Q4_K", SHARDS, .source = "o/r:Q4_K_M"},
    {"o/r:Q4_0", QUANTS, .refusal = "name one of its 4 GGUF files after a colon: m-f16.gguf, m-Q4_K_M.gguf"},
    {"o/r:m.gguf", "a/m.gguf b/m.gguf", .refusal = "a/m.gguf, b/m.gguf"},
    {"o/r:m-00001-of-00002.gguf", "m-00001-of-00002.gguf m-00002-of-00002.gguf", .refusal = "part of a split model"},
    {"o/r:Q2_K", SHARDS, .refusal = "it has no GGUF file, and its checkpoint converts to Q8_0, Q6_K"},
    {"o/r", "config.json pytorch_model.bin", .refusal = "neither a GGUF file nor a safetensors checkpoint"},
    {"o/r", "config.json model-/../x.safetensors", .refusal = "neither"},
    {"../r", QUANTS, .refusal = "OWNER/REPO"},
    {"o/r?x=1", QUANTS, .refusal = "OWNER/REPO"},
    {"o/r/tree/other", QUANTS, .refusal = "OWNER/REPO"},
    {"https://example.com/o/r", QUANTS, .refusal = "OWNER/REPO"},
};

START_TEST(a_reference_means_one_file_or_says_why_not)
{
    hub_file_list files = {0};
    for (oa_str rest = oa_cstr(cases[_i].files), path; oa_str_split(&rest, ' ', &path);)
        OA_APPEND(test_arena(), &files, (hub_file){.path = oa_str_copy(test_arena(), path)});
    model_reference reference;
    selection chosen = {0};
    oa_error error = {0};
    bool made = reference_parse(oa_cstr(cases[_i].typed), test_arena(), &reference, &error) &&
                selection_make(reference, files, test_arena(), &chosen, &error);
    ck_assert_msg(made == !cases[_i].refusal, "%s: %s", cases[_i].typed, error.message);
    if (cases[_i].refusal)
        assert_contains(error.message, cases[_i].refusal);
    else
        assert_str(chosen.source, cases[_i].source);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pull_selection");
    tcase_add_loop_test(test_case(suite, "selection"), a_reference_means_one_file_or_says_why_not, 0, OA_COUNT(cases));
    return suite;
}
