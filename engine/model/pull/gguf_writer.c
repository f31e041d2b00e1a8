#include "engine/model/pull/gguf_writer.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they lie in memory");

#define VERSION 3
#define ALIGNMENT 32

enum value_type {
    VALUE_U32 = 4,
    VALUE_I32,
    VALUE_F32,
    VALUE_BOOL,
    VALUE_STRING,
    VALUE_ARRAY,
};

static void add_u32(oa_buf *out, uint32_t value)
{
    oa_buf_add_bytes(out, &value, sizeof value);
}

static void add_u64(oa_buf *out, uint64_t value)
{
    oa_buf_add_bytes(out, &value, sizeof value);
}

static void add_string(oa_buf *out, oa_str text)
{
    add_u64(out, text.len);
    oa_buf_add(out, text);
}

gguf_writer gguf_writer_start(oa_arena *arena)
{
    return (gguf_writer){.arena = arena, .metadata = {.arena = arena}};
}

static oa_buf *begin_entry(gguf_writer *writer, const char *key, enum value_type type)
{
    writer->metadata_count++;
    add_string(&writer->metadata, oa_cstr(key));
    add_u32(&writer->metadata, type);
    return &writer->metadata;
}

static oa_buf *begin_array(gguf_writer *writer, const char *key, enum value_type type, size_t count)
{
    oa_buf *out = begin_entry(writer, key, VALUE_ARRAY);
    add_u32(out, type);
    add_u64(out, count);
    return out;
}

void gguf_writer_put_u32(gguf_writer *writer, const char *key, uint32_t value)
{
    add_u32(begin_entry(writer, key, VALUE_U32), value);
}

void gguf_writer_put_f32(gguf_writer *writer, const char *key, float value)
{
    oa_buf_add_bytes(begin_entry(writer, key, VALUE_F32), &value, sizeof value);
}

void gguf_writer_put_bool(gguf_writer *writer, const char *key, bool value)
{
    oa_buf_putc(begin_entry(writer, key, VALUE_BOOL), (char)value);
}

void gguf_writer_put_string(gguf_writer *writer, const char *key, oa_str value)
{
    add_string(begin_entry(writer, key, VALUE_STRING), value);
}

void gguf_writer_put_i32s(gguf_writer *writer, const char *key, const int32_t *values, size_t count)
{
    oa_buf_add_bytes(begin_array(writer, key, VALUE_I32, count), values, count * sizeof *values);
}

void gguf_writer_put_f32s(gguf_writer *writer, const char *key, const float *values, size_t count)
{
    oa_buf_add_bytes(begin_array(writer, key, VALUE_F32, count), values, count * sizeof *values);
}

void gguf_writer_put_strings(gguf_writer *writer, const char *key, const oa_str *values, size_t count)
{
    oa_buf *out = begin_array(writer, key, VALUE_STRING, count);
    for (size_t i = 0; i < count; i++)
        add_string(out, values[i]);
}

void gguf_writer_declare(gguf_writer *writer, gguf_tensor tensor)
{
    OA_APPEND(writer->arena, &writer->tensors, tensor);
}

static size_t row_size(const gguf_tensor *tensor)
{
    return quantize_row_bytes(tensor->type, tensor->columns);
}

static size_t padding_after(size_t size)
{
    return (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT;
}

static oa_str make_head(const gguf_writer *writer)
{
    oa_buf head = {.arena = writer->arena};
    oa_buf_puts(&head, "GGUF");
    add_u32(&head, VERSION);
    add_u64(&head, writer->tensors.count);
    add_u64(&head, writer->metadata_count);
    oa_buf_add_bytes(&head, writer->metadata.data, writer->metadata.len);
    for (size_t i = 0, offset = 0; i < writer->tensors.count; i++) {
        const gguf_tensor *tensor = &writer->tensors.items[i];
        add_string(&head, tensor->name);
        add_u32(&head, tensor->rows > 1 ? 2 : 1);
        add_u64(&head, tensor->columns);
        if (tensor->rows > 1)
            add_u64(&head, tensor->rows);
        add_u32(&head, tensor->type);
        add_u64(&head, offset);
        offset += tensor->rows * row_size(tensor);
        offset += padding_after(offset);
    }
    return oa_buf_str(&head);
}

static bool write_row(const gguf_tensor *tensor, const float *values, void *blocks, FILE *file, oa_error *error)
{
    for (size_t i = 0; i < tensor->columns; i++) {
        if (!(fabsf(values[i]) <= QUANTIZE_LARGEST_WEIGHT))
            return oa_fail(error, OA_ERROR_INVALID, "the tensor %.*s holds the weight %g; the checkpoint is damaged",
                           OA_STR_ARG(tensor->name), values[i]);
    }
    quantize_row(tensor->type, values, tensor->columns, blocks);
    fwrite(blocks, 1, row_size(tensor), file);
    return true;
}

static void pad(FILE *file, size_t written)
{
    static const char zeros[ALIGNMENT];
    fwrite(zeros, 1, padding_after(written), file);
}

/* Stops at a failed write, which the caller learns of from the stream. */
static bool write_content(const gguf_writer *writer, FILE *file, oa_error *error)
{
    oa_str head = make_head(writer);
    fwrite(head.ptr, 1, head.len, file);
    pad(file, head.len);
    for (size_t i = 0; i < writer->tensors.count && !ferror(file); i++) {
        const gguf_tensor *tensor = &writer->tensors.items[i];
        float *values = OA_NEW_ARRAY(writer->arena, float, tensor->columns);
        float *blocks = OA_NEW_ARRAY(writer->arena, float, tensor->columns);
        for (size_t row = 0; row < tensor->rows && !ferror(file); row++) {
            if (!tensor->read_row(tensor, row, values, error) || !write_row(tensor, values, blocks, file, error))
                return false;
        }
        pad(file, tensor->rows * row_size(tensor));
    }
    return true;
}

bool gguf_writer_save(const gguf_writer *writer, const char *path, oa_error *error)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return oa_fail_errno(error, "cannot create %s", path);
    bool saved = write_content(writer, file, error);
    if (saved && (ferror(file) || fflush(file) != 0 || fsync(fileno(file)) != 0))
        saved = oa_fail_errno(error, "cannot write %s", path);
    fclose(file);
    return saved;
}
