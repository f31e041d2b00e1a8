/* Checkpoints that cannot be converted, and files that differ only in how they were saved. */
#include "tests/engine/model/pull/tiny_checkpoint.h"

#include <fcntl.h>
#include <unistd.h>

static void assert_refused(const char *cause)
{
    oa_error error;
    ck_assert(!tiny_checkpoint_convert("tiny", &error));
    ck_assert_int_eq(error.kind, OA_ERROR_INVALID);
    assert_contains(error.message, cause);
}

static void replace(const char *path, const char *old, const char *new)
{
    const char *text = test_read_file(path), *at = strstr(text, old);
    ck_assert_ptr_nonnull(at);
    test_write_file(path, test_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
}

static const struct {
    tiny_checkpoint shape;
    const char *cause;
} misshapen[] = {
    {{.omitted = "model.layers.1.mlp.up_proj.weight"}, "lacks the tensor model.layers.1.mlp.up_proj.weight"},
    {{.omitted = "lm_head.weight"}, "lacks the tensor lm_head.weight"},
    {{.added = "model.layers.0.self_attn.q_proj.bias"}, "q_proj.bias has no place"},
    {{.dtype = "I16"}, "is of type I16"},
    {{.config = "\"head_dim\": 16,"}, "q_proj.weight is not 64 by 32"},
    {{.config = "\"head_dim\": 7,"}, "heads of size 7"},
    {{.config = "\"hidden_act\": \"gelu\","}, "/hidden_act"},
    {{.config = "\"rope_scaling\": {\"rope_type\": \"yarn\"},"}, "\"yarn\" RoPE scaling"},
};

START_TEST(a_model_of_another_shape_is_refused)
{
    tiny_checkpoint_write("tiny", misshapen[_i].shape);
    assert_refused(misshapen[_i].cause);
}
END_TEST

static const struct {
    const char *file, *old, *new, *cause;
} edits[] = {
    {"config.json", "\"llama\"", "\"gpt2\"", "its architecture is gpt2"},
    {"config.json", "\"hidden_size\": 32", "\"hidden_size\": 0", "/hidden_size"},
    {"config.json", "}", "", "config.json"},
    {"tokenizer.json", "\"BPE\"", "\"WordPiece\"", "/model/type"},
    {"tokenizer.json", "ByteLevel", "Whitespace", "splits text in a way"},
    {"tokenizer.json", "\"ab\": 259", "\"ab\": 272", "the token id 272"},
    {"tokenizer.json", "<tool>", "ab", "two ids to the token ab"},
    {"tokenizer.json", "\"type\": \"BPE\"", "\"byte_fallback\": true", "lacks the byte token <0x00>"},
};

START_TEST(a_bad_setting_is_named)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){0});
    replace(test_format("tiny/%s", edits[_i].file), edits[_i].old, edits[_i].new);
    assert_refused(edits[_i].cause);
}
END_TEST

START_TEST(damaged_weights_are_refused)
{
    tiny_checkpoint_write("tiny", (tiny_checkpoint){0});
    int fd = open("tiny/model.safetensors", O_WRONLY | O_CLOEXEC);
    off_t size = lseek(fd, 0, SEEK_END);
    ck_assert_int_eq(pwrite(fd, "\xC0\x7F", 2, size - 2), 2);
    assert_refused("output.weight holds the weight nan");
    ck_assert_int_eq(ftruncate(fd, size - 1), 0);
    assert_refused("lm_head.weight lies outside the file");
    ck_assert_int_eq(ftruncate(fd, 100), 0);
    assert_refused("does not start with a safetensors header");
    ck_assert_int_eq(ftruncate(fd, 3), 0);
    assert_refused("too short");
    close(fd);
    unlink("tiny/tokenizer.json");
    assert_refused("has no tokenizer.json");
}
END_TEST

START_TEST(a_byte_order_mark_and_crlf_change_nothing)
{
    oa_error error;
    tiny_checkpoint_write("clean", (tiny_checkpoint){0});
    tiny_checkpoint_write("saved", (tiny_checkpoint){0});
    test_write_file("clean/chat_template.jinja", "T");
    test_write_file("saved/chat_template.jinja", "\uFEFFT");
    replace("saved/config.json", "{", "\uFEFF{\r\n");
    replace("saved/tokenizer.json", "{", "\uFEFF{\r\n");
    assert_ok(tiny_checkpoint_convert("clean", &error) && tiny_checkpoint_convert("saved", &error), error);
    ck_assert_int_eq(test_run("cmp", "clean/model.gguf", "saved/model.gguf").status, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pull_refusal");
    TCase *tests = test_case(suite, "checkpoints");
    tcase_add_loop_test(tests, a_model_of_another_shape_is_refused, 0, OA_COUNT(misshapen));
    tcase_add_loop_test(tests, a_bad_setting_is_named, 0, OA_COUNT(edits));
    tcase_add_test(tests, damaged_weights_are_refused);
    tcase_add_test(tests, a_byte_order_mark_and_crlf_change_nothing);
    return suite;
}
