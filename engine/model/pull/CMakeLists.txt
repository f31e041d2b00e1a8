# Apart from the rest, so that a program which links llama.cpp can convert without linking libcurl.
add_library(model_convert checkpoint.c convert.c fit.c gguf_writer.c quantize.c recipe.c safetensors.c vocabulary.c)
target_link_libraries(model_convert PUBLIC hub_types PRIVATE m)
# Every weight passes through these many times, so they are optimised in any build.
set_property(SOURCE fit.c quantize.c PROPERTY COMPILE_OPTIONS -O3 -fno-trapping-math)

add_library(engine_pull catalog.c checksum.c download.c hub.c library.c pull.c selection.c staging.c)
target_link_libraries(engine_pull PUBLIC model_convert oa_client PRIVATE engine_base ${MBEDCRYPTO_LIBRARY})
