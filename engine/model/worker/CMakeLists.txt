# The parts that need no llama.cpp are always built, and so always tested.
add_library(worker_text dialog.c grammar.c numerals.c primer.c reply.c scenes.c schema.c stops.c)
target_link_libraries(worker_text PUBLIC worker_types model_reasoning PRIVATE openai_types m)
if(NOT TARGET llama)
    return()
endif()

add_library(worker_llama channel.c embed.c facts.c generate.c prompt.c resident.c sampler.c template.c tokenizer.c)
target_link_libraries(worker_llama PUBLIC worker_text lab_binder llama)

add_executable(conifer-worker main.c)
target_link_libraries(conifer-worker PRIVATE lab_orders worker_llama)
set_target_properties(conifer-worker PROPERTIES BUILD_RPATH "${llama_folder}" INSTALL_RPATH "${llama_folder}")
