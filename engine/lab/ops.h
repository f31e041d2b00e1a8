/* The ops that a kernel can compute. */
#ifndef ENGINE_LAB_OPS_H
#define ENGINE_LAB_OPS_H

#include "lab_types.h"

typedef struct op_signature {
    const char *name;
    const char *formula;
    const char *inputs[2];
    const char *parameter; /* may be NULL */
    const char *stub;
} op_signature;

/* NULL past the last, and for no such op. */
const op_signature *ops_at(size_t index);
const op_signature *ops_find(oa_str name);

/* The traced model's slots for an op. */
lab_traced_slot_list ops_slots(const lab_trace *trace, oa_str op, oa_arena *arena);

#endif
