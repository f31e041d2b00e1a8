/* The sizes that a checkpoint can be converted to, under the names that GGUF files go by. */
#ifndef ENGINE_MODEL_PULL_RECIPE_H
#define ENGINE_MODEL_PULL_RECIPE_H

#include "oa/str.h"

#include "engine/model/pull/quantize.h"

#define RECIPE_NAMES "Q8_0, Q6_K, Q5_K_M, Q4_K_M or Q4_0"

/* How much a model suffers when a matrix is rounded. */
typedef enum sensitivity {
    SENSITIVITY_USUAL,
    SENSITIVITY_RAISED,
    SENSITIVITY_HIGHEST,
    SENSITIVITY_COUNT,
} sensitivity;

typedef struct recipe {
    const char *name;
    unsigned file_type; /* GGUF's number for the name */
    weight_type types[SENSITIVITY_COUNT];
} recipe;

const recipe *recipe_default(void);

/* In any case, and with or without the last "_M". NULL if there is none. */
const recipe *recipe_find(oa_str name);

/* Rows that are no whole number of the recipe's blocks get a type with smaller ones. */
weight_type recipe_type_for(const recipe *self, sensitivity level, size_t columns);

#endif
