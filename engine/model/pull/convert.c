/* The Llama architecture under llama.cpp's names. */
#include "engine/model/pull/convert.h"

#include "engine/model/pull/safetensors.h"
#include "engine/model/pull/vocabulary.h"

#include <math.h>

#define QUANTIZATION_VERSION 2
#define DEFAULT_ROPE_BASE 10000

struct conversion {
    oa_arena *arena;
    checkpoint source;
    const recipe *recipe;
    gguf_writer writer;
    safetensors weights;
    size_t heads;
    size_t kv_heads;
    size_t head_size;
    const hub_rope *rope; /* may be NULL */
    double rope_base;
    pull_progress progress;
    pull_step step;
};

typedef struct tensor_spec {
    const char *from;
    const char *to;
    size_t rows;
    size_t columns;
    bool rotary;
    sensitivity sensitivity;
} tensor_spec;

typedef struct tensor_source {
    conversion *conversion;
    const safetensor *tensor;
    bool rotary;
} tensor_source;

static bool measure(conversion *self, oa_error *error)
{
    const hub_config *config = &self->source.config;
    self->heads = (size_t)config->num_attention_heads;
    self->kv_heads = config->num_key_value_heads.set ? (size_t)config->num_key_value_heads.value : self->heads;
    self->head_size = config->head_dim.set ? (size_t)config->head_dim.value : (size_t)config->hidden_size / self->heads;
    self->rope = config->rope_parameters ? config->rope_parameters : config->rope_scaling;
    oa_opt_number base = self->rope && self->rope->rope_theta.set ? self->rope->rope_theta : config->rope_theta;
    self->rope_base = base.set ? base.value : DEFAULT_ROPE_BASE;
    if (self->head_size == 0 || self->head_size % 2 != 0 || self->heads % self->kv_heads != 0)
        return oa_fail(error, OA_ERROR_INVALID, "config.json: %zu heads of size %zu cannot share %zu key heads",
                       self->heads, self->head_size, self->kv_heads);
    return true;
}

static void put_sizes(conversion *self)
{
    const hub_config *config = &self->source.config;
    gguf_writer *writer = &self->writer;
    gguf_writer_put_u32(writer, "llama.context_length", config->max_position_embeddings);
    gguf_writer_put_u32(writer, "llama.embedding_length", config->hidden_size);
    gguf_writer_put_u32(writer, "llama.feed_forward_length", config->intermediate_size);
    gguf_writer_put_u32(writer, "llama.block_count", config->num_hidden_layers);
    gguf_writer_put_u32(writer, "llama.vocab_size", config->vocab_size);
    gguf_writer_put_u32(writer, "llama.attention.head_count", self->heads);
    gguf_writer_put_u32(writer, "llama.attention.head_count_kv", self->kv_heads);
    gguf_writer_put_u32(writer, "llama.attention.key_length", self->head_size);
    gguf_writer_put_u32(writer, "llama.attention.value_length", self->head_size);
    gguf_writer_put_f32(writer, "llama.attention.layer_norm_rms_epsilon", (float)config->rms_norm_eps);
    gguf_writer_put_u32(writer, "llama.rope.dimension_count", self->head_size);
    gguf_writer_put_f32(writer, "llama.rope.freq_base", (float)self->rope_base);
}

/* Llama 3 slows its long waves by `factor`, keeps its short ones, and blends those between. */
static bool read_rope_factors(const gguf_tensor *tensor, size_t row, float *values, oa_error *error)
{
    (void)row, (void)error;
    const conversion *self = tensor->source;
    const hub_rope *rope = self->rope;
    double low = rope->low_freq_factor.value, high = rope->high_freq_factor.value;
    for (size_t i = 0; i < tensor->columns; i++) {
        double wavelength = 2 * M_PI * pow(self->rope_base, (double)i / (double)tensor->columns);
        double turns = (double)rope->original_max_position_embeddings.value / wavelength;
        double kept = fmin(1, fmax(0, (turns - low) / (high - low)));
        values[i] = (float)(1 / (kept + (1 - kept) / rope->factor.value));
    }
    return true;
}

static bool put_rope_scaling(conversion *self, oa_error *error)
{
    const hub_rope *rope = self->rope;
    oa_str type = !rope ? (oa_str){0} : rope->rope_type.ptr ? rope->rope_type : rope->type;
    if (!type.ptr || oa_str_is(type, "default"))
        return true;
    if (oa_str_is(type, "linear") && rope->factor.set) {
        gguf_writer_put_string(&self->writer, "llama.rope.scaling.type", type);
        gguf_writer_put_f32(&self->writer, "llama.rope.scaling.factor", (float)rope->factor.value);
        return true;
    }
    if (!oa_str_is(type, "llama3") || !rope->factor.set || !rope->low_freq_factor.set || !rope->high_freq_factor.set ||
        !rope->original_max_position_embeddings.set)
        return oa_fail(error, OA_ERROR_INVALID, "config.json: this \"%.80s\" RoPE scaling cannot be converted",
                       type.ptr);
    gguf_writer_declare(&self->writer, (gguf_tensor){.name = OA_STR("rope_freqs.weight"),
                                                     .rows = 1,
                                                     .columns = self->head_size / 2,
                                                     .read_row = read_rope_factors,
                                                     .source = self});
    return true;
}

conversion *convert_plan(const char *folder, const char *name, const recipe *size, oa_arena *arena, oa_error *error)
{
    conversion *self = OA_NEW(arena, conversion);
    *self = (conversion){
        .arena = arena,
        .recipe = size,
        .writer = gguf_writer_start(arena),
        .step = {.action = "Converting", .subject = name},
    };
    if (!checkpoint_read(folder, arena, &self->source, error) || !measure(self, error))
        return NULL;
    gguf_writer_put_string(&self->writer, "general.architecture", OA_STR("llama"));
    gguf_writer_put_string(&self->writer, "general.name", oa_cstr(name));
    gguf_writer_put_u32(&self->writer, "general.file_type", size->file_type);
    gguf_writer_put_u32(&self->writer, "general.quantization_version", QUANTIZATION_VERSION);
    put_sizes(self);
    return put_rope_scaling(self, error) && vocabulary_put(&self->writer, &self->source, error) ? self : NULL;
}

/* Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours. */
static size_t rotary_row(size_t row, size_t head_size)
{
    size_t within = row % head_size;
    return row - within + within / 2 + within % 2 * (head_size / 2);
}

static bool read_weights(const gguf_tensor *tensor, size_t row, float *values, oa_error *error)
{
    (void)error;
    const tensor_source *source = tensor->source;
    conversion *self = source->conversion;
    size_t from = source->rotary ? rotary_row(row, self->head_size) : row;
    safetensor_read(source->tensor, from * tensor->columns, tensor->columns, values);
    pull_progress_advance(self->progress, &self->step, (int64_t)(source->tensor->bytes.len / tensor->rows));
    return true;
}

static bool declare(conversion *self, const char *from_prefix, const char *to_prefix, tensor_spec spec, oa_error *error)
{
    oa_str name = oa_str_format(self->arena, "%s%s.weight", from_prefix, spec.from);
    tensor_source source = {.conversion = self, .rotary = spec.rotary};
    if (!(source.tensor = safetensors_take(&self->weights, name, spec.rows, spec.columns, error)))
        return false;
    weight_type type = spec.rows > 1 ? recipe_type_for(self->recipe, spec.sensitivity, spec.columns) : WEIGHTS_F32;
    gguf_writer_declare(&self->writer, (gguf_tensor){
                                           .name = oa_str_format(self->arena, "%s%s.weight", to_prefix, spec.to),
                                           .type = type,
                                           .rows = spec.rows,
                                           .columns = spec.columns,
                                           .read_row = read_weights,
                                           .source = oa_arena_copy(self->arena, &source, sizeof source),
                                       });
    self->step.total += (int64_t)source.tensor->bytes.len;
    return true;
}

/* Of the values and of what the feed-forward part gives back. Raised near both ends, and in every third block. */
static sensitivity sensitivity_in(int64_t block, int64_t blocks)
{
    bool near_an_end = block < blocks / 8 || block >= blocks - blocks / 8;
    return near_an_end || block % 3 == 0 ? SENSITIVITY_RAISED : SENSITIVITY_USUAL;
}

static bool declare_block(conversion *self, int block, oa_error *error)
{
    size_t width = (size_t)self->source.config.hidden_size, inner = (size_t)self->source.config.intermediate_size;
    size_t queries = self->heads * self->head_size, keys = self->kv_heads * self->head_size;
    sensitivity level = sensitivity_in(block, self->source.config.num_hidden_layers);
    const tensor_spec specs[] = {
        {.from = "input_layernorm", .to = "attn_norm", .rows = 1, .columns = width},
        {.from = "self_attn.q_proj", .to = "attn_q", .rows = queries, .columns = width, .rotary = true},
        {.from = "self_attn.k_proj", .to = "attn_k", .rows = keys, .columns = width, .rotary = true},
        {.from = "self_attn.v_proj", .to = "attn_v", .rows = keys, .columns = width, .sensitivity = level},
        {.from = "self_attn.o_proj", .to = "attn_output", .rows = width, .columns = queries},
        {.from = "post_attention_layernorm", .to = "ffn_norm", .rows = 1, .columns = width},
        {.from = "mlp.gate_proj", .to = "ffn_gate", .rows = inner, .columns = width},
        {.from = "mlp.up_proj", .to = "ffn_up", .rows = inner, .columns = width},
        {.from = "mlp.down_proj", .to = "ffn_down", .rows = width, .columns = inner, .sensitivity = level},
    };
    const char *from_prefix = oa_str_format(self->arena, "model.layers.%d.", block).ptr;
    const char *to_prefix = oa_str_format(self->arena, "blk.%d.", block).ptr;
    for (size_t i = 0; i < OA_COUNT(specs); i++) {
        if (!declare(self, from_prefix, to_prefix, specs[i], error))
            return false;
    }
    return true;
}

static bool declare_tensors(conversion *self, oa_error *error)
{
    const hub_config *config = &self->source.config;
    size_t width = (size_t)config->hidden_size, tokens = (size_t)config->vocab_size;
    tensor_spec input = {.from = "model.embed_tokens", .to = "token_embd", .rows = tokens, .columns = width};
    const tensor_spec norm = {.from = "model.norm", .to = "output_norm", .rows = 1, .columns = width};
    tensor_spec output = {.from = "lm_head", .to = "output", .rows = tokens, .columns = width};
    bool tied = config->tie_word_embeddings.value && !safetensors_find(&self->weights, OA_STR("lm_head.weight"));
    (tied ? &input : &output)->sensitivity = SENSITIVITY_HIGHEST;
    if (!declare(self, "", "", input, error))
        return false;
    for (int block = 0; block < config->num_hidden_layers; block++) {
        if (!declare_block(self, block, error))
            return false;
    }
    return declare(self, "", "", norm, error) && (tied || declare(self, "", "", output, error));
}

/* A model that lost a tensor, such as a bias, would load and talk nonsense. Old checkpoints store RoPE's table. */
static bool check_none_left(const safetensors *weights, oa_error *error)
{
    for (size_t i = 0; i < weights->tensors.count; i++) {
        const safetensor *tensor = &weights->tensors.items[i];
        if (!tensor->taken && !oa_str_ends_with(tensor->name, ".rotary_emb.inv_freq"))
            return oa_fail(error, OA_ERROR_INVALID, "the tensor %s has no place in a Llama model", tensor->name.ptr);
    }
    return true;
}

bool convert_write(conversion *self, oa_str_list shards, const char *path, pull_progress progress, oa_error *error)
{
    self->progress = progress;
    bool written = true;
    for (size_t i = 0; written && i < shards.count; i++) {
        oa_str shard = oa_str_format(self->arena, "%s/%.*s", self->source.folder, OA_STR_ARG(shards.items[i]));
        written = safetensors_add_file(&self->weights, shard.ptr, self->arena, error);
    }
    written = written && declare_tensors(self, error) && check_none_left(&self->weights, error) &&
              gguf_writer_save(&self->writer, path, error);
    safetensors_close(&self->weights);
    return written;
}
