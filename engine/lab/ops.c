#include "engine/lab/ops.h"

#include "engine/lab/texts.h"

static const op_signature signatures[] = {
    {
        .name = "rms_norm",
        .formula = "x / sqrt(mean(x * x) + epsilon), along each row",
        .inputs = {"x"},
        .parameter = "epsilon",
        .stub = lab_text_rms_norm,
    },
    {.name = "mul", .formula = "a * b, where b's rows repeat", .inputs = {"a", "b"}, .stub = lab_text_mul},
    {.name = "add", .formula = "a + b, where b's rows repeat", .inputs = {"a", "b"}, .stub = lab_text_add},
    {.name = "swiglu", .formula = "gate / (1 + exp(-gate)) * up", .inputs = {"gate", "up"}, .stub = lab_text_swiglu},
    {
        .name = "soft_max",
        .formula = "softmax(scores * scale + mask), along each row; the mask may be absent",
        .inputs = {"scores", "mask"},
        .parameter = "scale",
        .stub = lab_text_soft_max,
    },
    {
        .name = "mul_mat",
        .formula = "output[n][m] = dot(matrix[m], vectors[n]); neighbouring heads may share a matrix",
        .inputs = {"matrix", "vectors"},
        .stub = lab_text_mul_mat,
    },
    {
        .name = "rms_norm+mul",
        .formula = "x / sqrt(mean(x * x) + epsilon) * weight, along each row",
        .inputs = {"x", "weight"},
        .parameter = "epsilon",
        .stub = lab_text_rms_norm_mul,
    },
};

const op_signature *ops_at(size_t index)
{
    return index < OA_COUNT(signatures) ? &signatures[index] : NULL;
}

const op_signature *ops_find(oa_str name)
{
    for (size_t i = 0; i < OA_COUNT(signatures); i++)
        if (oa_str_is(name, signatures[i].name))
            return &signatures[i];
    return NULL;
}

lab_traced_slot_list ops_slots(const lab_trace *trace, oa_str op, oa_arena *arena)
{
    lab_traced_slot_list slots = {0};
    for (size_t i = 0; i < trace->slots.count; i++)
        if (oa_str_equal(trace->slots.items[i].slot.op, op))
            OA_APPEND(arena, &slots, trace->slots.items[i]);
    return slots;
}
