/* Reads the tensors of a checkpoint, which may be spread over several safetensors files. */
#ifndef ENGINE_MODEL_PULL_SAFETENSORS_H
#define ENGINE_MODEL_PULL_SAFETENSORS_H

#include "hub_types.h"

typedef struct safetensor {
    oa_str name;
    hub_tensor_info info;
    oa_str bytes;
    bool taken;
} safetensor;

/* Start with a zeroed one. The files are mapped until safetensors_close(); the rest is the arena's. */
typedef struct safetensors {
    struct {
        OA_LIST_OF(safetensor);
    } tensors;
    oa_str_list mappings;
} safetensors;

bool safetensors_add_file(safetensors *checkpoint, const char *path, oa_arena *arena, oa_error *error);
void safetensors_close(safetensors *checkpoint);

/* NULL if there is none. */
safetensor *safetensors_find(safetensors *checkpoint, oa_str name);

/* Finds a floating-point tensor of this shape, where a vector has one row, and marks it as taken. */
const safetensor *safetensors_take(safetensors *checkpoint, oa_str name, size_t rows, size_t columns, oa_error *error);

/* Widens `count` weights of a tensor that was taken, from the one numbered `first`. */
void safetensor_read(const safetensor *tensor, size_t first, size_t count, float *values);

#endif
