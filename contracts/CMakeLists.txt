file(GLOB_RECURSE fixtures CONFIGURE_DEPENDS fixtures/*.json)

# conifer_contract(PREFIX FILE)
#
# Keeps generated/PREFIX up to date with FILE, and gives the library PREFIX_types. A contract with operations also
# gives PREFIX_server, PREFIX_client, and a contract test.
function(conifer_contract prefix file)
    set(out ${PROJECT_SOURCE_DIR}/generated/${prefix})
    set(parts types)
    file(STRINGS ${file} has_operations REGEX "operationId:" LIMIT_COUNT 1)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    if(has_operations)
        list(APPEND parts operations server client)
        set(written ${out}/${prefix}_contract_test.c)
    endif()
    foreach(part IN LISTS parts)
        list(APPEND written ${out}/${prefix}_${part}.h ${out}/${prefix}_${part}.c)
    endforeach()

    # The generator leaves alone a file that would not change, so a stamp has to say when it last ran.
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${prefix}.stamp)
    add_custom_command(OUTPUT ${stamp} BYPRODUCTS ${written}
        COMMAND conifer-codegen generate contracts/${file} --out generated/${prefix} --prefix ${prefix}
                --fixtures contracts/fixtures
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS conifer-codegen ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${fixtures}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMENT "Generating generated/${prefix} from contracts/${file}")
    add_custom_target(${prefix}_generated DEPENDS ${stamp})
    add_dependencies(generated ${prefix}_generated)

    add_library(${prefix}_types ${out}/${prefix}_types.c)
    target_include_directories(${prefix}_types PUBLIC $<BUILD_INTERFACE:${out}>)
    target_link_libraries(${prefix}_types PUBLIC oa_types)
    add_dependencies(${prefix}_types ${prefix}_generated)
    if(NOT has_operations)
        return()
    endif()

    target_sources(${prefix}_types PRIVATE ${out}/${prefix}_operations.c)
    add_library(${prefix}_server ${out}/${prefix}_server.c)
    target_link_libraries(${prefix}_server PUBLIC ${prefix}_types oa_server)
    add_library(${prefix}_client ${out}/${prefix}_client.c)
    target_link_libraries(${prefix}_client PUBLIC ${prefix}_types oa_client)
    if(BUILD_TESTING)
        add_executable(${prefix}_contract_test ${out}/${prefix}_contract_test.c)
        target_link_libraries(${prefix}_contract_test PRIVATE ${prefix}_types oa_testing)
        set_target_properties(${prefix}_contract_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
        add_test(NAME ${prefix}_contract COMMAND ${prefix}_contract_test)
    endif()
endfunction()

add_custom_target(generated ALL)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS index.txt)
file(STRINGS index.txt entries REGEX "^[ \t]*[a-z]")
foreach(entry IN LISTS entries)
    string(REGEX MATCH "([^ \t]+)[ \t]+([^ \t]+)" words "${entry}")
    conifer_contract(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
endforeach()
