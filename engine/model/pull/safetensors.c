/* A safetensors file is the length of a JSON header, that header, and the tensors' bytes. */
#include "engine/model/pull/safetensors.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_HEADER ((uint64_t)8 << 20)

static bool map_open_file(int fd, const char *path, oa_str *content, oa_error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return oa_fail_errno(error, "cannot read %s", path);
    if (status.st_size < (off_t)sizeof(uint64_t))
        return oa_fail(error, OA_ERROR_INVALID, "%s is too short to be a safetensors file", basename(path));
    void *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (start == MAP_FAILED)
        return oa_fail_errno(error, "cannot read %s", path);
    *content = (oa_str){start, (size_t)status.st_size};
    return true;
}

static bool map_file(const char *path, oa_str *content, oa_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return oa_fail_errno(error, "cannot open %s", path);
    bool mapped = map_open_file(fd, path, content, error);
    close(fd);
    return mapped;
}

static bool add_tensor(safetensors *checkpoint, const oa_json_member *member, oa_str data, oa_arena *arena,
                       oa_error *error)
{
    safetensor tensor = {.name = member->key};
    if (!hub_tensor_info_from_json(&member->value, arena, &tensor.info, error))
        return oa_fail_context(error, "the tensor %s", tensor.name.ptr);
    const int64_t *offsets = tensor.info.data_offsets.items;
    if (offsets[0] > offsets[1] || (uint64_t)offsets[1] > data.len)
        return oa_fail(error, OA_ERROR_INVALID, "the tensor %s lies outside the file", tensor.name.ptr);
    tensor.bytes = oa_str_slice(data, (size_t)offsets[0], (size_t)offsets[1]);
    OA_APPEND(arena, &checkpoint->tensors, tensor);
    return true;
}

static bool add_tensors(safetensors *checkpoint, oa_str content, oa_arena *arena, oa_error *error)
{
    uint64_t length;
    memcpy(&length, content.ptr, sizeof length);
    if (length > MAX_HEADER || length > content.len - sizeof length)
        return oa_fail(error, OA_ERROR_INVALID, "it does not start with a safetensors header");
    size_t end = sizeof length + length;
    const oa_json *header = oa_json_parse(oa_str_slice(content, sizeof length, end), arena, error);
    if (!header)
        return false;
    oa_json_object object = oa_json_members(header);
    for (size_t i = 0; i < object.count; i++) {
        if (!oa_str_is(object.members[i].key, "__metadata__") &&
            !add_tensor(checkpoint, &object.members[i], oa_str_slice(content, end, content.len), arena, error))
            return false;
    }
    return true;
}

bool safetensors_add_file(safetensors *checkpoint, const char *path, oa_arena *arena, oa_error *error)
{
    oa_str content;
    if (!map_file(path, &content, error))
        return false;
    OA_APPEND(arena, &checkpoint->mappings, content);
    return add_tensors(checkpoint, content, arena, error) || oa_fail_context(error, "%s", basename(path));
}

void safetensors_close(safetensors *checkpoint)
{
    for (size_t i = 0; i < checkpoint->mappings.count; i++)
        munmap((void *)checkpoint->mappings.items[i].ptr, checkpoint->mappings.items[i].len);
    *checkpoint = (safetensors){0};
}

safetensor *safetensors_find(safetensors *checkpoint, oa_str name)
{
    for (size_t i = 0; i < checkpoint->tensors.count; i++) {
        if (oa_str_equal(checkpoint->tensors.items[i].name, name))
            return &checkpoint->tensors.items[i];
    }
    return NULL;
}

/* 0 for a type that we do not read. */
static size_t weight_size(oa_str dtype)
{
    return oa_str_is(dtype, "F32") ? 4 : oa_str_is(dtype, "F16") || oa_str_is(dtype, "BF16") ? 2 : 0;
}

static bool check_tensor(const safetensor *tensor, size_t rows, size_t columns, oa_error *error)
{
    oa_int_list shape = tensor->info.shape;
    size_t size = weight_size(tensor->info.dtype);
    if (size == 0)
        return oa_fail(error, OA_ERROR_INVALID, "the tensor %s is of type %s; only F32, F16 and BF16 can be converted",
                       tensor->name.ptr, tensor->info.dtype.ptr);
    if (shape.count < 1 || shape.count > 2 || (size_t)shape.items[shape.count - 1] != columns ||
        (shape.count == 2 ? (size_t)shape.items[0] : 1) != rows || tensor->bytes.len != rows * columns * size)
        return oa_fail(error, OA_ERROR_INVALID, "the tensor %s is not %zu by %zu, as config.json says it must be",
                       tensor->name.ptr, rows, columns);
    return true;
}

const safetensor *safetensors_take(safetensors *checkpoint, oa_str name, size_t rows, size_t columns, oa_error *error)
{
    safetensor *tensor = safetensors_find(checkpoint, name);
    if (!tensor) {
        oa_error_set(error, OA_ERROR_INVALID, "the checkpoint lacks the tensor %.*s", OA_STR_ARG(name));
        return NULL;
    }
    tensor->taken = true;
    return check_tensor(tensor, rows, columns, error) ? tensor : NULL;
}

static float from_half(uint16_t bits)
{
    int exponent = (bits >> 10) & 31, mantissa = bits & 1023;
    float size = exponent == 31 ? INFINITY
                 : exponent     ? ldexpf((float)(mantissa + 1024), exponent - 25)
                                : ldexpf((float)mantissa, -24);
    return bits >> 15 ? -size : size;
}

static float from_bfloat(uint16_t bits)
{
    uint32_t wide = (uint32_t)bits << 16;
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

void safetensor_read(const safetensor *tensor, size_t first, size_t count, float *values)
{
    size_t size = weight_size(tensor->info.dtype);
    const char *bytes = tensor->bytes.ptr + first * size;
    if (size == sizeof *values) {
        memcpy(values, bytes, count * size);
        return;
    }
    bool half = oa_str_is(tensor->info.dtype, "F16");
    for (size_t i = 0; i < count; i++) {
        uint16_t bits;
        memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
        values[i] = half ? from_half(bits) : from_bfloat(bits);
    }
}
