#include "engine/model/pull/recipe.h"

#include "oa/type.h"

static const recipe recipes[] = {
    {.name = "Q8_0", .file_type = 7, .types = {WEIGHTS_Q8_0, WEIGHTS_Q8_0, WEIGHTS_Q8_0}},
    {.name = "Q6_K", .file_type = 18, .types = {WEIGHTS_Q6_K, WEIGHTS_Q6_K, WEIGHTS_Q6_K}},
    {.name = "Q5_K_M", .file_type = 17, .types = {WEIGHTS_Q5_K, WEIGHTS_Q6_K, WEIGHTS_Q6_K}},
    {.name = "Q4_K_M", .file_type = 15, .types = {WEIGHTS_Q4_K, WEIGHTS_Q6_K, WEIGHTS_Q6_K}},
    {.name = "Q4_0", .file_type = 2, .types = {WEIGHTS_Q4_0, WEIGHTS_Q4_0, WEIGHTS_Q6_K}},
};

const recipe *recipe_default(void)
{
    return &recipes[0];
}

const recipe *recipe_find(oa_str name)
{
    for (size_t i = 0; i < OA_COUNT(recipes); i++) {
        size_t short_length = strlen("Q4_K");
        if (oa_str_is_nocase(name, recipes[i].name) ||
            (name.len == short_length && strncasecmp(name.ptr, recipes[i].name, short_length) == 0))
            return &recipes[i];
    }
    return NULL;
}

weight_type recipe_type_for(const recipe *self, sensitivity level, size_t columns)
{
    weight_type type = self->types[level];
    if (columns % quantize_block_weights(type) != 0)
        type = type == WEIGHTS_Q6_K ? WEIGHTS_Q8_0 : WEIGHTS_Q5_0;
    return columns % quantize_block_weights(type) == 0 ? type : WEIGHTS_F32;
}
