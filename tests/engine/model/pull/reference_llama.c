#include "tests/engine/model/pull/reference_llama.h"

#include <math.h>

#define MAX_PROMPT 64

typedef struct layer {
    const char *prefix;
    double *keys[MAX_PROMPT];
    double *values[MAX_PROMPT];
} layer;

static double *multiply(const char *prefix, const char *matrix, size_t rows, const double *input, size_t columns)
{
    const char *name = test_format("%s%s.weight", prefix, matrix);
    double *output = OA_NEW_ARRAY(test_arena(), double, rows);
    for (size_t i = 0; i < rows * columns; i++)
        output[i / columns] += tiny_checkpoint_weight(name, i) * input[i % columns];
    return output;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add(double *sum, const double *term, double factor, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += term[i] * factor;
}

static double *normalize(const char *prefix, const char *norm, const double *input, size_t width)
{
    const char *name = test_format("%s%s.weight", prefix, norm);
    double *output = OA_NEW_ARRAY(test_arena(), double, width);
    for (size_t i = 0; i < width; i++)
        output[i] = tiny_checkpoint_weight(name, i) * input[i] / sqrt(dot(input, input, width) / (double)width + 1e-5);
    return output;
}

static double *rotate(reference_llama model, double *heads, size_t count, size_t position)
{
    size_t half = model.width / TINY_HEADS / 2;
    for (double *head = heads; head < heads + count; head += 2 * half) {
        for (size_t i = 0; i < half; i++) {
            double frequency = pow(TINY_ROPE_BASE, -(double)i / (double)half);
            double angle = (double)position * (model.scale_frequency ? model.scale_frequency(frequency) : frequency);
            double first = head[i], second = head[i + half];
            head[i] = first * cos(angle) - second * sin(angle);
            head[i + half] = second * cos(angle) + first * sin(angle);
        }
    }
    return heads;
}

static double *attend(reference_llama model, layer *self, const double *state, size_t position)
{
    size_t width = model.width, size = width / TINY_HEADS, keys = size * TINY_KV_HEADS;
    const double *input = normalize(self->prefix, "input_layernorm", state, width);
    double *queries = rotate(model, multiply(self->prefix, "self_attn.q_proj", width, input, width), width, position);
    self->keys[position] =
        rotate(model, multiply(self->prefix, "self_attn.k_proj", keys, input, width), keys, position);
    self->values[position] = multiply(self->prefix, "self_attn.v_proj", keys, input, width);

    double *mixed = OA_NEW_ARRAY(test_arena(), double, width);
    for (size_t head = 0; head < TINY_HEADS; head++) {
        size_t shared = head / (TINY_HEADS / TINY_KV_HEADS) * size;
        double shares[MAX_PROMPT], total = 0;
        for (size_t i = 0; i <= position; i++)
            total += shares[i] = exp(dot(queries + head * size, self->keys[i] + shared, size) / sqrt((double)size));
        for (size_t i = 0; i <= position; i++)
            add(mixed + head * size, self->values[i] + shared, shares[i] / total, size);
    }
    return multiply(self->prefix, "self_attn.o_proj", width, mixed, width);
}

static double *feed_forward(const layer *self, const double *state, size_t width)
{
    const double *input = normalize(self->prefix, "post_attention_layernorm", state, width);
    const double *gate = multiply(self->prefix, "mlp.gate_proj", 2 * width, input, width);
    double *inner = multiply(self->prefix, "mlp.up_proj", 2 * width, input, width);
    for (size_t i = 0; i < 2 * width; i++)
        inner[i] *= gate[i] / (1 + exp(-gate[i]));
    return multiply(self->prefix, "mlp.down_proj", width, inner, 2 * width);
}

const double *reference_llama_logits(reference_llama model, const int32_t *prompt, size_t count)
{
    layer layers[TINY_LAYERS] = {{.prefix = "model.layers.0."}, {.prefix = "model.layers.1."}};
    size_t width = model.width;
    double *state = OA_NEW_ARRAY(test_arena(), double, width);
    ck_assert_uint_le(count, MAX_PROMPT);
    for (size_t position = 0; position < count; position++) {
        for (size_t i = 0; i < width; i++)
            state[i] = tiny_checkpoint_weight("model.embed_tokens.weight", (size_t)prompt[position] * width + i);
        for (size_t i = 0; i < TINY_LAYERS; i++) {
            add(state, attend(model, &layers[i], state, position), 1, width);
            add(state, feed_forward(&layers[i], state, width), 1, width);
        }
    }
    return multiply("", model.tied ? "model.embed_tokens" : "lm_head", TINY_TOKENS,
                    normalize("", "model.norm", state, width), width);
}
