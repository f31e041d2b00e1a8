add_library(kernel_interface INTERFACE)
target_include_directories(kernel_interface INTERFACE include)

file(GLOB stubs CONFIGURE_DEPENDS stubs/*.c)
foreach(file ${CMAKE_CURRENT_SOURCE_DIR}/include/conifer/kernel.h ${stubs})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    get_filename_component(name ${file} NAME_WE)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
    string(APPEND texts "const char lab_text_${name}[] = \"${bytes}\";\n")
endforeach()
configure_file(texts.c.in texts.c @ONLY)

# Nothing links the stubs or the example. They are compiled for the warnings and the linter.
add_library(lab_stubs OBJECT ${stubs} ${PROJECT_SOURCE_DIR}/docs/examples/attention.c)
target_link_libraries(lab_stubs PRIVATE kernel_interface)

add_library(lab
    bind.c compiler.c configs.c files.c lab.c ops.c parts.c register.c registry.c validate.c
    ${CMAKE_CURRENT_BINARY_DIR}/texts.c)
target_link_libraries(lab PUBLIC engine_base host_types lab_types model PRIVATE ${MBEDCRYPTO_LIBRARY})

find_package(llama CONFIG QUIET PATHS ${CONIFER_LLAMA_PREFIX})
if(TARGET llama)
    add_subdirectory(kernels)
    add_subdirectory(worker)
endif()
