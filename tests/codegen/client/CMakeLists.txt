set(out ${CMAKE_CURRENT_BINARY_DIR}/shop)
set(sources ${out}/shop_types.c ${out}/shop_operations.c ${out}/shop_client.c)
add_custom_command(OUTPUT shop.stamp BYPRODUCTS ${sources}
    COMMAND conifer-codegen generate ${CMAKE_CURRENT_SOURCE_DIR}/shop.yaml --out ${out}
    COMMAND ${CMAKE_COMMAND} -E touch shop.stamp
    DEPENDS conifer-codegen shop.yaml)
add_custom_target(shop_generated DEPENDS shop.stamp)
add_dependencies(generated shop_generated)
add_library(shop_client ${sources})
add_dependencies(shop_client shop_generated)
target_include_directories(shop_client PUBLIC ${out})
target_link_libraries(shop_client PUBLIC oa_client)

conifer_test(client_requests LINK shop_client mock_server oa_server)
conifer_test(client_replies LINK shop_client mock_server)
