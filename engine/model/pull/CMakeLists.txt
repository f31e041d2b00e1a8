# Apart from the rest, so that a program which links llama.cpp can convert without linking libcurl.
add_library(model_convert checkpoint.c convert.c gguf_writer.c safetensors.c vocabulary.c)
target_link_libraries(model_convert PUBLIC hub_types PRIVATE m)

add_library(engine_pull catalog.c checksum.c download.c hub.c library.c pull.c selection.c staging.c)
target_link_libraries(engine_pull PUBLIC model_convert oa_client PRIVATE engine_base ${MBEDCRYPTO_LIBRARY})
