#include "engine/lab/kernels/builtin.h"

builtin_kernel_list builtin_kernels(oa_arena *arena)
{
    (void)arena;
    return (builtin_kernel_list){0};
}
