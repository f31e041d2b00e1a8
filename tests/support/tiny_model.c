#include "tests/support/tiny_model.h"

#include "engine/model/pull/gguf_writer.h"
#include "oa/file.h"
#include "tests/support/test.h"

#include <glob.h>
#include <stdlib.h>

#define FEED_FORWARD 128
#define HEADS 2
#define END_TOKEN 2
#define MEAN_POOLING 1

static bool random_row(const gguf_tensor *tensor, size_t row, float *values, oa_error *error)
{
    (void)error;
    bool is_silenced = tensor->rows == TINY_MODEL_VOCABULARY && row == END_TOKEN;
    float centre = tensor->rows == 1 ? 1 : 0; /* a norm's weights lie around 1 */
    for (size_t i = 0; i < tensor->columns; i++)
        values[i] = is_silenced ? 0 : centre + (float)(erand48(tensor->source) - 0.5) / 2;
    return true;
}

static void put_vocabulary(gguf_writer *writer)
{
    oa_str tokens[TINY_MODEL_VOCABULARY] = {OA_STR_INIT("<unk>"), OA_STR_INIT("<s>"), OA_STR_INIT("</s>")};
    int32_t kinds[TINY_MODEL_VOCABULARY] = {GGUF_TOKEN_UNKNOWN, GGUF_TOKEN_CONTROL, GGUF_TOKEN_CONTROL};
    for (int byte = 0; byte < 256; byte++) {
        tokens[3 + byte] = oa_str_format(writer->arena, "<0x%02X>", byte);
        kinds[3 + byte] = GGUF_TOKEN_BYTE;
    }
    gguf_writer_put_string(writer, "tokenizer.ggml.model", OA_STR("llama"));
    gguf_writer_put_strings(writer, "tokenizer.ggml.tokens", tokens, OA_COUNT(tokens));
    gguf_writer_put_i32s(writer, "tokenizer.ggml.token_type", kinds, OA_COUNT(kinds));
}

static void put_shape(gguf_writer *writer, const char *family, uint32_t context_length)
{
    gguf_writer_put_string(writer, "general.architecture", oa_cstr(family));
    gguf_writer_put_u32(writer, test_format("%s.context_length", family), context_length);
    gguf_writer_put_u32(writer, test_format("%s.embedding_length", family), TINY_MODEL_WIDTH);
    gguf_writer_put_u32(writer, test_format("%s.block_count", family), TINY_MODEL_BLOCKS);
    gguf_writer_put_u32(writer, test_format("%s.feed_forward_length", family), FEED_FORWARD);
    gguf_writer_put_u32(writer, test_format("%s.attention.head_count", family), HEADS);
}

static void put_infill_marks(gguf_writer *writer)
{
    gguf_writer_put_u32(writer, "tokenizer.ggml.fim_pre_token_id", 0);
    gguf_writer_put_u32(writer, "tokenizer.ggml.fim_suf_token_id", 1);
    gguf_writer_put_u32(writer, "tokenizer.ggml.fim_mid_token_id", END_TOKEN);
}

static void declare(gguf_writer *writer, void *random, const char *name, size_t rows, size_t columns)
{
    gguf_tensor tensor = {.rows = rows, .columns = columns, .read_row = random_row, .source = random};
    tensor.name = oa_str_format(writer->arena, "%s.weight", name);
    gguf_writer_declare(writer, tensor);
}

static void declare_block(gguf_writer *writer, void *random, int block)
{
    static const char *const square[] = {"attn_q", "attn_k", "attn_v", "attn_output"};
    declare(writer, random, test_format("blk.%d.attn_norm", block), 1, TINY_MODEL_WIDTH);
    for (size_t i = 0; i < OA_COUNT(square); i++)
        declare(writer, random, test_format("blk.%d.%s", block, square[i]), TINY_MODEL_WIDTH, TINY_MODEL_WIDTH);
    declare(writer, random, test_format("blk.%d.ffn_norm", block), 1, TINY_MODEL_WIDTH);
    declare(writer, random, test_format("blk.%d.ffn_gate", block), FEED_FORWARD, TINY_MODEL_WIDTH);
    declare(writer, random, test_format("blk.%d.ffn_up", block), FEED_FORWARD, TINY_MODEL_WIDTH);
    declare(writer, random, test_format("blk.%d.ffn_down", block), TINY_MODEL_WIDTH, FEED_FORWARD);
}

static void add_llama(gguf_writer *writer, void *random)
{
    gguf_writer_put_f32(writer, "llama.attention.layer_norm_rms_epsilon", 1e-5F);
    declare(writer, random, "output_norm", 1, TINY_MODEL_WIDTH);
    for (int block = 0; block < TINY_MODEL_BLOCKS; block++)
        declare_block(writer, random, block);
}

static void declare_biased(gguf_writer *writer, void *random, const char *name, size_t rows, size_t columns)
{
    declare(writer, random, name, rows, columns);
    gguf_tensor bias = {.rows = 1, .columns = rows > 1 ? rows : columns, .read_row = random_row, .source = random};
    bias.name = oa_str_format(writer->arena, "%s.bias", name);
    gguf_writer_declare(writer, bias);
}

static void add_bert(gguf_writer *writer, void *random, uint32_t context_length)
{
    static const struct {
        const char *name;
        size_t rows, columns;
    } parts[] = {
        {"attn_q", TINY_MODEL_WIDTH, TINY_MODEL_WIDTH}, {"attn_k", TINY_MODEL_WIDTH, TINY_MODEL_WIDTH},
        {"attn_v", TINY_MODEL_WIDTH, TINY_MODEL_WIDTH}, {"attn_output", TINY_MODEL_WIDTH, TINY_MODEL_WIDTH},
        {"attn_output_norm", 1, TINY_MODEL_WIDTH},      {"ffn_up", FEED_FORWARD, TINY_MODEL_WIDTH},
        {"ffn_down", TINY_MODEL_WIDTH, FEED_FORWARD},   {"layer_output_norm", 1, TINY_MODEL_WIDTH},
    };
    gguf_writer_put_f32(writer, "bert.attention.layer_norm_epsilon", 1e-5F);
    gguf_writer_put_bool(writer, "bert.attention.causal", false);
    gguf_writer_put_u32(writer, "bert.pooling_type", MEAN_POOLING);
    gguf_writer_put_u32(writer, "tokenizer.ggml.token_type_count", 1);
    declare(writer, random, "position_embd", context_length, TINY_MODEL_WIDTH);
    declare_biased(writer, random, "token_embd_norm", 1, TINY_MODEL_WIDTH);
    for (int block = 0; block < TINY_MODEL_BLOCKS; block++)
        for (size_t i = 0; i < OA_COUNT(parts); i++)
            declare_biased(writer, random, test_format("blk.%d.%s", block, parts[i].name), parts[i].rows,
                           parts[i].columns);
}

const char *tiny_model_write_with(const char *path, tiny_model_options options)
{
    gguf_writer writer = gguf_writer_start(test_arena());
    uint32_t context_length = options.context_length ? options.context_length : 4096;
    put_shape(&writer, options.is_encoder ? "bert" : "llama", context_length);
    put_vocabulary(&writer);
    if (options.can_infill)
        put_infill_marks(&writer);
    if (options.chat_template)
        gguf_writer_put_string(&writer, "tokenizer.chat_template", oa_cstr(options.chat_template));

    unsigned short random[3] = {1, (unsigned short)options.seed, (unsigned short)(options.seed >> 16)};
    declare(&writer, random, "token_embd", TINY_MODEL_VOCABULARY, TINY_MODEL_WIDTH);
    if (options.is_encoder)
        add_bert(&writer, random, context_length);
    else
        add_llama(&writer, random);

    oa_error error;
    assert_ok(gguf_writer_save(&writer, path, &error), error);
    return path;
}

const char *tiny_model_write(const char *path)
{
    return tiny_model_write_with(path, (tiny_model_options){.chat_template = "chatml"});
}

pid_t tiny_model_worker(pid_t parent)
{
    glob_t lists;
    pid_t child = 0;
    ck_assert_int_eq(glob(test_format("/proc/%d/task/*/children", parent), 0, NULL, &lists), 0);
    for (size_t i = 0; i < lists.gl_pathc && child == 0; i++) {
        oa_str children;
        oa_error ended; /* a thread may have, since it was listed */
        if (oa_file_read(lists.gl_pathv[i], 1 << 16, test_arena(), &children, &ended))
            child = (pid_t)strtol(children.ptr, NULL, 10);
    }
    globfree(&lists);
    if (child)
        return tiny_model_worker(child);
    ck_assert_str_eq(test_read_file(test_format("/proc/%d/comm", parent)), "conifer-worker\n");
    return parent;
}
