# Every node of every token passes through here, so it is optimised in any build.
add_library(lab_binder binder.c compare.c guard.c kernel_set.c node.c place.c team.c)
target_compile_options(lab_binder PRIVATE -O2)
target_link_libraries(lab_binder
    PUBLIC lab_kernels lab_types llama PRIVATE worker_types Threads::Threads m ${MBEDCRYPTO_LIBRARY} ${CMAKE_DL_LIBS})

add_library(lab_orders bench.c orders.c parity.c probe.c trace.c)
target_link_libraries(lab_orders PUBLIC worker_llama PRIVATE ${MBEDCRYPTO_LIBRARY})
