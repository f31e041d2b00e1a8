# Every node of every token passes through here, so it is optimised in any build.
add_library(lab_binder binder.c guard.c node.c place.c team.c)
target_compile_options(lab_binder PRIVATE -O2)
target_link_libraries(lab_binder PUBLIC lab_kernels llama Threads::Threads)
