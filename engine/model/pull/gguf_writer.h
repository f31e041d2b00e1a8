/*
 * Writes a GGUF file (version 3), one row of weights at a time.
 *
 * Start with `gguf_writer_start()`, put the metadata, declare the tensors, then save. All memory is the arena's.
 */
#ifndef ENGINE_MODEL_PULL_GGUF_WRITER_H
#define ENGINE_MODEL_PULL_GGUF_WRITER_H

#include "oa/type.h"

#include "engine/model/pull/quantize.h"

/* These values are the format's own. */
typedef enum gguf_token_kind {
    GGUF_TOKEN_NORMAL = 1,
    GGUF_TOKEN_UNKNOWN,
    GGUF_TOKEN_CONTROL,
    GGUF_TOKEN_USER_DEFINED,
    GGUF_TOKEN_UNUSED,
    GGUF_TOKEN_BYTE,
} gguf_token_kind;

typedef struct gguf_tensor gguf_tensor;

/* Fills `values` with the `columns` weights of one row. Rows are asked for in order. */
typedef bool gguf_row_reader(const gguf_tensor *tensor, size_t row, float *values, oa_error *error);

struct gguf_tensor {
    oa_str name;
    weight_type type;
    size_t rows; /* 1 for a vector */
    size_t columns;
    gguf_row_reader *read_row;
    void *source; /* for `read_row` */
};

typedef struct gguf_writer {
    oa_arena *arena;
    oa_buf metadata;
    size_t metadata_count;
    struct {
        OA_LIST_OF(gguf_tensor);
    } tensors;
} gguf_writer;

gguf_writer gguf_writer_start(oa_arena *arena);

void gguf_writer_put_u32(gguf_writer *writer, const char *key, uint32_t value);
void gguf_writer_put_f32(gguf_writer *writer, const char *key, float value);
void gguf_writer_put_bool(gguf_writer *writer, const char *key, bool value);
void gguf_writer_put_string(gguf_writer *writer, const char *key, oa_str value);
void gguf_writer_put_i32s(gguf_writer *writer, const char *key, const int32_t *values, size_t count);
void gguf_writer_put_f32s(gguf_writer *writer, const char *key, const float *values, size_t count);
void gguf_writer_put_strings(gguf_writer *writer, const char *key, const oa_str *values, size_t count);

void gguf_writer_declare(gguf_writer *writer, gguf_tensor tensor);

/* Creates or overwrites the file, and syncs it. A weight that is not finite is refused. */
bool gguf_writer_save(const gguf_writer *writer, const char *path, oa_error *error);

#endif
