add_library(lab_kernels builtin.c)
target_link_libraries(lab_kernels PUBLIC kernel_interface oa_types PRIVATE llama)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    return()
endif()

# Unrolled and sanitized, these loops would take minutes to compile.
set(optimization -O3)
if(CONIFER_SANITIZE)
    set(optimization -O1 -DUNROLLED=)
endif()

# The same sources for each instruction set, optimised in any build. builtin.c chooses among them at run time.
function(add_tuned_kernel variant)
    add_library(tuned_${variant} OBJECT by_batch.c by_token.c halves.c mul_mat.c)
    target_compile_definitions(tuned_${variant} PRIVATE CONIFER_BUILT_IN TUNED_VARIANT=${variant})
    target_compile_options(tuned_${variant} PRIVATE ${optimization} -ffp-contract=fast -mavx2 -mfma -mf16c ${ARGN})
    target_link_libraries(tuned_${variant} PRIVATE kernel_interface)
    target_sources(lab_kernels PRIVATE $<TARGET_OBJECTS:tuned_${variant}>)
endfunction()

add_tuned_kernel(avx2)
add_tuned_kernel(avx512_vnni -mavx512f -mavx512bw -mavx512vl -mavx512vnni)
