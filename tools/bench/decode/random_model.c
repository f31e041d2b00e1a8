/*
 * bench_random_model Q4_K|Q6_K FILE: a Llama model with random weights, all of that type. It is about the size of
 * SmolLM2-135M, whose rows of 576 weights are no whole number of these types' blocks.
 */
#include "engine/model/pull/gguf_writer.h"

#include <err.h>
#include <stdlib.h>

#define WIDTH 768
#define INNER_WIDTH 2048
#define BLOCKS 16
#define HEADS 12
#define KEY_HEADS 4
#define KEY_WIDTH (WIDTH / HEADS * KEY_HEADS)
#define TOKENS 49152
#define FIRST_BYTE 3
#define FIRST_WORD (FIRST_BYTE + 256)

/* Small weights keep the model from choosing a token that would end its reply, or that is no text. */
static bool random_row(const gguf_tensor *tensor, size_t row, float *values, oa_error *error)
{
    (void)error;
    float spread = tensor->rows == TOKENS && row < FIRST_WORD ? 0.01F : 0.1F;
    for (size_t i = 0; i < tensor->columns; i++)
        values[i] = tensor->rows == 1 ? 1 : spread * (float)(drand48() - drand48());
    return true;
}

static void put_settings(gguf_writer *writer)
{
    gguf_writer_put_string(writer, "general.architecture", OA_STR("llama"));
    gguf_writer_put_u32(writer, "llama.context_length", 8192);
    gguf_writer_put_u32(writer, "llama.embedding_length", WIDTH);
    gguf_writer_put_u32(writer, "llama.feed_forward_length", INNER_WIDTH);
    gguf_writer_put_u32(writer, "llama.block_count", BLOCKS);
    gguf_writer_put_u32(writer, "llama.attention.head_count", HEADS);
    gguf_writer_put_u32(writer, "llama.attention.head_count_kv", KEY_HEADS);
    gguf_writer_put_f32(writer, "llama.attention.layer_norm_rms_epsilon", 1e-5F);
}

/* With a token for the space, a prompt of numbers takes a token for each character, as it does in SmolLM2. */
static void put_vocabulary(gguf_writer *writer)
{
    oa_str *tokens = OA_NEW_ARRAY(writer->arena, oa_str, TOKENS);
    int32_t *kinds = OA_NEW_ARRAY(writer->arena, int32_t, TOKENS);
    for (int i = FIRST_BYTE; i < TOKENS; i++) {
        tokens[i] = oa_str_format(writer->arena, i < FIRST_WORD ? "<0x%02X>" : "w%d", i - FIRST_BYTE);
        kinds[i] = i < FIRST_WORD ? GGUF_TOKEN_BYTE : GGUF_TOKEN_NORMAL;
    }
    memcpy(tokens, (oa_str[]){OA_STR("<unk>"), OA_STR("<s>"), OA_STR("</s>")}, FIRST_BYTE * sizeof *tokens);
    memcpy(kinds, (int32_t[]){GGUF_TOKEN_UNKNOWN, GGUF_TOKEN_CONTROL, GGUF_TOKEN_CONTROL}, FIRST_BYTE * sizeof *kinds);
    tokens[FIRST_WORD] = OA_STR("\u2581");
    gguf_writer_put_string(writer, "tokenizer.ggml.model", OA_STR("llama"));
    gguf_writer_put_strings(writer, "tokenizer.ggml.tokens", tokens, TOKENS);
    gguf_writer_put_i32s(writer, "tokenizer.ggml.token_type", kinds, TOKENS);
}

typedef struct part {
    const char *name;
    size_t rows;
    size_t columns;
} part;

static const part block_parts[] = {
    {"attn_norm", 1, WIDTH},          {"attn_q", WIDTH, WIDTH},       {"attn_k", KEY_WIDTH, WIDTH},
    {"attn_v", KEY_WIDTH, WIDTH},     {"attn_output", WIDTH, WIDTH},  {"ffn_norm", 1, WIDTH},
    {"ffn_gate", INNER_WIDTH, WIDTH}, {"ffn_up", INNER_WIDTH, WIDTH}, {"ffn_down", WIDTH, INNER_WIDTH},
};

static void declare(gguf_writer *writer, const char *prefix, part tensor, weight_type type)
{
    gguf_writer_declare(writer, (gguf_tensor){.name = oa_str_format(writer->arena, "%s%s.weight", prefix, tensor.name),
                                              .type = tensor.rows == 1 ? WEIGHTS_F32 : type,
                                              .rows = tensor.rows,
                                              .columns = tensor.columns,
                                              .read_row = random_row});
}

int main(int argc, char **argv)
{
    if (argc != 3 || (strcmp(argv[1], "Q4_K") != 0 && strcmp(argv[1], "Q6_K") != 0))
        errx(2, "name Q4_K or Q6_K, and the file to write");
    weight_type type = strcmp(argv[1], "Q4_K") == 0 ? WEIGHTS_Q4_K : WEIGHTS_Q6_K;
    oa_arena arena = {0};
    gguf_writer writer = gguf_writer_start(&arena);
    put_settings(&writer);
    put_vocabulary(&writer);
    declare(&writer, "", (part){"token_embd", TOKENS, WIDTH}, type);
    declare(&writer, "", (part){"output_norm", 1, WIDTH}, type);
    for (int block = 0; block < BLOCKS; block++) {
        for (size_t i = 0; i < OA_COUNT(block_parts); i++)
            declare(&writer, oa_str_format(&arena, "blk.%d.", block).ptr, block_parts[i], type);
    }
    oa_error error;
    if (!gguf_writer_save(&writer, argv[2], &error))
        errx(EXIT_FAILURE, "%s", error.message);
    oa_arena_free(&arena);
    return EXIT_SUCCESS;
}
