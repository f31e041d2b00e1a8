if(TARGET conifer-worker)
    conifer_test(tuned_product LINK lab_binder m)
endif()
# Only conda-forge's llama.cpp is known to lack AVX2.
if(TARGET conifer-worker AND EXISTS ${CONIFER_LLAMA_PREFIX}/conda-meta AND TARGET tuned_avx2)
    conifer_test(tuned_host LINK lab_table tiny_checkpoint)
endif()
