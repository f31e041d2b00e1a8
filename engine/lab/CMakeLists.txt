add_library(kernel_interface INTERFACE)
target_include_directories(kernel_interface INTERFACE include)

find_package(llama CONFIG QUIET PATHS ${CONIFER_LLAMA_PREFIX})
if(TARGET llama)
    add_subdirectory(kernels)
    add_subdirectory(worker)
endif()
