add_library(model_chatting chatting.c)
target_link_libraries(model_chatting PUBLIC model test_main)

conifer_test(model_queue LINK model)
conifer_test(model_upstream LINK model_chatting scripted_model)
conifer_test(worker_dialog LINK worker_text)
conifer_test(worker_reply LINK worker_text)
if(TARGET conifer-worker)
    conifer_test(worker_tokens LINK worker_llama tiny_model)
    conifer_test(model_local LINK model_chatting engine_base tiny_model NEEDS conifer-worker)
endif()

add_subdirectory(pull)
