set(CONIFER_LLAMA_PREFIX "" CACHE PATH "Where llama.cpp is installed, if the system has none")
find_package(llama CONFIG QUIET PATHS ${CONIFER_LLAMA_PREFIX})
if(TARGET llama)
    get_target_property(llama_library llama IMPORTED_LOCATION)
    get_filename_component(llama_folder "${llama_library}" DIRECTORY)
    # The sandbox shows the folder under its real name only, so the worker must be linked by that name.
    file(REAL_PATH "${llama_folder}" llama_folder)
else()
    message(STATUS "No llama.cpp was found, so there is no conifer-worker; set CONIFER_LLAMA_PREFIX to build it")
endif()

add_library(model_reasoning reasoning.c)
target_link_libraries(model_reasoning PUBLIC oa_types)

add_library(model
    model.c
    queue.c
    local/exchange.c
    local/launch.c
    local/link.c
    local/local.c
    local/requests.c
    upstream/completion.c
    upstream/embeddings.c
    upstream/events.c
    upstream/fragments.c
    upstream/refusal.c
    upstream/request.c
    upstream/upstream.c)
target_link_libraries(model PUBLIC worker_types PRIVATE model_reasoning openai_types oa_client engine_base text m)
set_property(SOURCE local/launch.c PROPERTY COMPILE_DEFINITIONS LLAMA_LIBRARY_FOLDER="${llama_folder}")

add_subdirectory(pull)
add_subdirectory(worker)
