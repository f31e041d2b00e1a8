#include "tests/engine/model/pull/tiny_checkpoint.h"

#include "engine/model/pull/convert.h"

#include <stdio.h>

#define WHOLE "model.safetensors"
#define FIRST_SHARD "model-00001-of-00002.safetensors"
#define SECOND_SHARD "model-00002-of-00002.safetensors"

typedef struct shard {
    tiny_checkpoint shape;
    oa_buf header;
    oa_buf data;
} shard;

float tiny_checkpoint_weight(const char *name, size_t index)
{
    uint32_t hash = (uint32_t)index * 2654435761U;
    for (const char *at = name; *at; at++)
        hash = (hash ^ (hash >> 15) ^ (unsigned char)*at) * 16777619U;
    float weight = (float)((int)(hash >> 25) - 64) / 256;
    return strstr(name, "norm") ? 1 + weight * 2 : weight;
}

static void add_weight(shard *file, float weight)
{
    uint32_t bits;
    memcpy(&bits, &weight, sizeof bits);
    uint16_t narrow = bits >> 16;
    if (strcmp(file->shape.dtype, "F16") == 0 && weight != 0)
        narrow = (narrow & 0x8000) | (((bits & 0x7FFFFFFF) >> 13) - ((127 - 15) << 10));
    if (strcmp(file->shape.dtype, "F32") == 0)
        oa_buf_add_bytes(&file->data, &bits, sizeof bits);
    else
        oa_buf_add_bytes(&file->data, &narrow, sizeof narrow);
}

static void add_tensor(shard *file, const char *name, size_t rows, size_t columns)
{
    if (file->shape.omitted && strcmp(name, file->shape.omitted) == 0)
        return;
    size_t start = file->data.len;
    for (size_t i = 0; i < rows * columns; i++)
        add_weight(file, tiny_checkpoint_weight(name, i));
    oa_buf_printf(&file->header, ",\"%s\":{\"dtype\":\"%s\",\"shape\":[%s%zu],\"data_offsets\":[%zu,%zu]}", name,
                  file->shape.dtype, rows > 1 ? test_format("%zu,", rows) : "", columns, start, file->data.len);
}

static void add_layer(shard *file, int layer)
{
    size_t width = file->shape.width, keys = width / TINY_HEADS * TINY_KV_HEADS;
    const struct {
        const char *name;
        size_t rows, columns;
    } tensors[] = {
        {"input_layernorm", 1, width},       {"post_attention_layernorm", 1, width},
        {"self_attn.q_proj", width, width},  {"self_attn.k_proj", keys, width},
        {"self_attn.v_proj", keys, width},   {"self_attn.o_proj", width, width},
        {"mlp.gate_proj", 2 * width, width}, {"mlp.up_proj", 2 * width, width},
        {"mlp.down_proj", width, 2 * width},
    };
    for (size_t i = 0; i < OA_COUNT(tensors); i++)
        add_tensor(file, test_format("model.layers.%d.%s.weight", layer, tensors[i].name), tensors[i].rows,
                   tensors[i].columns);
}

/* Leaves `file` empty, for the next shard. */
static void save(shard *file, const char *folder, const char *name)
{
    const char *header = test_format("{\"__metadata__\":{\"format\":\"pt\"}%s}  ", oa_buf_str(&file->header).ptr);
    uint64_t length = strlen(header);
    FILE *out = fopen(test_format("%s/%s", folder, name), "wbe");
    ck_assert(out && fwrite(&length, sizeof length, 1, out) && fputs(header, out) >= 0 &&
              fwrite(file->data.data, file->data.len, 1, out) && fclose(out) == 0);
    file->header.len = file->data.len = 0;
}

static void write_weights(const char *folder, tiny_checkpoint shape)
{
    shard file = {.shape = shape, .header = {.arena = test_arena()}, .data = {.arena = test_arena()}};
    add_tensor(&file, "model.embed_tokens.weight", TINY_TOKENS, shape.width);
    add_layer(&file, 0);
    if (shape.sharded)
        save(&file, folder, FIRST_SHARD);
    add_layer(&file, 1);
    add_tensor(&file, "model.norm.weight", 1, shape.width);
    if (!shape.tied)
        add_tensor(&file, "lm_head.weight", TINY_TOKENS, shape.width);
    if (shape.added)
        add_tensor(&file, shape.added, 1, shape.width);
    save(&file, folder, shape.sharded ? SECOND_SHARD : WHOLE);
}

/* The token of a byte has the id 3 + byte. GPT-2 spells those that do not print with the letters from U+0100 on. */
static const char *byte_tokens(bool sentencepiece)
{
    oa_buf members = {.arena = test_arena()};
    for (int byte = 0, spare = 0x100; byte <= UINT8_MAX; byte++) {
        bool prints = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        if (sentencepiece)
            oa_buf_printf(&members, "\"<0x%02X>\": %d,", byte, 3 + byte);
        else
            oa_buf_printf(&members, "\"\\u%04x\": %d,", prints ? byte : spare++, 3 + byte);
    }
    return members.data;
}

/* Each knows "ab", "bc" and " bc". The merge of "b" and "c" comes first, though its id is the later one. */
static void write_tokenizer(const char *folder, bool sentencepiece)
{
    /* clang-format off */
    const char *words = sentencepiece
        ? "\"ab\": 259, \"bc\": 260, \"\u2581bc\": 261, \"a\": 262, \"b\": 263, \"c\": 264, \"\u2581\": 265},"
          "\"byte_fallback\": true, \"unk_token\": \"<unk>\", \"merges\": [\"b c\", \"a b\", \"\u2581 bc\"]}"
        : "\"ab\": 259, \"bc\": 260, \"\u0120bc\": 261}, \"merges\": [[\"b\", \"c\"], [\"a\", \"b\"], [\"\u0120\", \"bc\"]]},"
          "\"pre_tokenizer\": {\"type\": \"ByteLevel\", \"add_prefix_space\": false}";
    const char *added = JSON([{"id": 0, "content": "<unk>", "special": true}, {"id": 1, "content": "<s>", "special": true},
                              {"id": 2, "content": "</s>", "special": true}, {"id": 266, "content": "<tool>"}]);
    const char *settings = JSON({"add_bos_token": true, "bos_token": "<s>", "eos_token": {"content": "</s>"},
                                 "chat_template": [{"name": "rag", "template": "R"}, {"name": "default", "template": "T"}]});
    /* clang-format on */
    test_write_file(test_format("%s/tokenizer.json", folder),
                    test_format("{\"added_tokens\": %s, \"model\": {\"type\": \"BPE\", \"vocab\": {%s%s}", added,
                                byte_tokens(sentencepiece), words));
    test_write_file(test_format("%s/tokenizer_config.json", folder), settings);
}

void tiny_checkpoint_write(const char *folder, tiny_checkpoint shape)
{
    shape.width = shape.width ? shape.width : 32;
    shape.dtype = shape.dtype ? shape.dtype : "BF16";
    test_write_file(test_format("%s/config.json", folder),
                    test_format("{%s\"model_type\": \"llama\", \"hidden_size\": %zu, \"intermediate_size\": %zu, "
                                "\"vocab_size\": %d, \"num_attention_heads\": %d, \"num_key_value_heads\": %d, "
                                "\"num_hidden_layers\": %d, \"max_position_embeddings\": 256, \"rms_norm_eps\": 1e-05, "
                                "\"rope_theta\": %d, \"eos_token_id\": [7, 8], \"tie_word_embeddings\": %s}",
                                shape.config ? shape.config : "", shape.width, 2 * shape.width, TINY_TOKENS, TINY_HEADS,
                                TINY_KV_HEADS, TINY_LAYERS, TINY_ROPE_BASE, shape.tied ? "true" : "false"));
    write_tokenizer(folder, shape.sentencepiece);
    write_weights(folder, shape);
}

bool tiny_checkpoint_convert(const char *folder, oa_error *error)
{
    return tiny_checkpoint_convert_to(folder, "Q8_0", error);
}

bool tiny_checkpoint_convert_to(const char *folder, const char *type, oa_error *error)
{
    oa_str names[] = {OA_STR(WHOLE), OA_STR(FIRST_SHARD), OA_STR(SECOND_SHARD)};
    bool sharded = test_file_exists(test_format("%s/" FIRST_SHARD, folder));
    oa_str_list shards = {.items = names + sharded, .count = 1 + sharded};
    conversion *plan = convert_plan(folder, "tiny", recipe_find(oa_cstr(type)), test_arena(), error);
    return plan && convert_write(plan, shards, test_format("%s/model.gguf", folder), (pull_progress){0}, error);
}
