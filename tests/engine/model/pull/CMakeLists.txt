add_library(tiny_checkpoint tiny_checkpoint.c)
target_link_libraries(tiny_checkpoint PUBLIC model_convert test_main m)

conifer_test(pull_selection LINK engine_pull)
conifer_test(pull_refusal LINK tiny_checkpoint)
conifer_test(pull SOURCES mock_hub.c LINK engine_pull tiny_checkpoint mock_server engine_base NEEDS conifer)
if(TARGET worker_llama)
    conifer_test(pull_convert SOURCES reference_llama.c LINK tiny_checkpoint worker_llama)
endif()
