#include "engine/lab/kernels/builtin.h"

#include <llama.h>
#include <string.h>

#ifdef __x86_64__

extern const conifer_kernel mul_mat_avx2, mul_mat_avx512_vnni;

/* Every processor with AVX2 and FMA has F16C too. */
builtin_kernel_list builtin_variants(oa_arena *arena)
{
    builtin_kernel_list variants = {0};
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return variants;
    if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
        OA_APPEND(arena, &variants, (builtin_kernel){.name = "mul_mat_avx512_vnni", .kernel = &mul_mat_avx512_vnni});
    OA_APPEND(arena, &variants, (builtin_kernel){.name = "mul_mat_avx2", .kernel = &mul_mat_avx2});
    return variants;
}

#else

builtin_kernel_list builtin_variants(oa_arena *arena)
{
    (void)arena;
    return (builtin_kernel_list){0};
}

#endif

builtin_kernel_list builtin_kernels(oa_arena *arena)
{
    builtin_kernel_list variants = builtin_variants(arena);
    bool library_is_tuned = strstr(llama_print_system_info(), "AVX2 = 1") != NULL;
    variants.count = variants.count > 0 && !library_is_tuned ? 1 : 0;
    return variants;
}
