# conifer_test_contract(PREFIX SIDE)
#
# Generates PREFIX.yaml into the build folder, and gives the library PREFIX_SIDE, where SIDE is server or client.
function(conifer_test_contract prefix side)
    set(out ${CMAKE_CURRENT_BINARY_DIR}/${prefix})
    set(sources ${out}/${prefix}_types.c ${out}/${prefix}_operations.c ${out}/${prefix}_${side}.c)
    list(TRANSFORM sources REPLACE "c$" "h" OUTPUT_VARIABLE headers)
    file(GLOB inputs ${prefix}*.yaml)
    add_custom_command(OUTPUT ${prefix}.stamp BYPRODUCTS ${sources} ${headers}
        COMMAND conifer-codegen generate ${CMAKE_CURRENT_SOURCE_DIR}/${prefix}.yaml --out ${out}
        COMMAND ${CMAKE_COMMAND} -E touch ${prefix}.stamp
        DEPENDS conifer-codegen ${inputs})
    add_custom_target(${prefix}_generated DEPENDS ${prefix}.stamp)
    add_dependencies(generated ${prefix}_generated)
    add_library(${prefix}_${side} ${sources})
    add_dependencies(${prefix}_${side} ${prefix}_generated)
    target_include_directories(${prefix}_${side} PUBLIC ${out})
    target_link_libraries(${prefix}_${side} PUBLIC oa_${side})
endfunction()

add_subdirectory(runtime)
add_subdirectory(client)
add_subdirectory(diff)
add_subdirectory(generate)
add_subdirectory(project)
add_subdirectory(js)
add_subdirectory(reference)
