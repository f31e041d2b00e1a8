add_library(bench bench.c rounds.c)
target_link_libraries(bench PUBLIC oa_types)

add_library(bench_host host/launch.c)
target_link_libraries(bench_host PUBLIC bench PRIVATE control_types)

add_executable(bench_startup host/startup.c)
target_link_libraries(bench_startup PRIVATE bench_host)

add_executable(bench_crowd host/crowd.c)
target_link_libraries(bench_crowd PRIVATE bench_host)

add_executable(bench_feed host/feed.c)
target_link_libraries(bench_feed PRIVATE bench_host sessions)

add_executable(bench_ingest host/ingest.c)
target_link_libraries(bench_ingest PRIVATE bench_host host_types PkgConfig::sqlite)

add_executable(bench_archive archive/archive.c archive/corpus.c)
target_link_libraries(bench_archive PRIVATE bench_host control_types engine_base PkgConfig::sqlite)

add_executable(bench_proxy proxy/first_byte.c)
target_link_libraries(bench_proxy PRIVATE bench_host engine_base proxy_link Threads::Threads)

add_executable(bench_decode decode/bandwidth.c decode/contender.c decode/decode.c)
target_link_libraries(bench_decode PRIVATE bench_host Threads::Threads)

add_executable(bench_random_model decode/random_model.c)
target_link_libraries(bench_random_model PRIVATE model_convert)

add_executable(bench_load http/load.c http/workloads.c)
target_link_libraries(bench_load PRIVATE bench)

add_executable(bench_bare http/bare_server.c)
target_link_libraries(bench_bare PRIVATE ${CIVETWEB_LIBRARY} PkgConfig::yajl)

# This contract is no part of the product, so its code stays in the build folder.
set(out ${CMAKE_CURRENT_BINARY_DIR}/orders)
set(generated ${out}/orders_types.c ${out}/orders_operations.c ${out}/orders_server.c)
add_custom_command(OUTPUT ${generated}
    COMMAND conifer-codegen generate ${CMAKE_CURRENT_SOURCE_DIR}/http/orders.yaml --out ${out} --prefix orders
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}
    DEPENDS conifer-codegen http/orders.yaml)
add_custom_target(orders_generated DEPENDS ${generated})
add_dependencies(generated orders_generated)
add_executable(bench_generated http/generated_server.c ${generated})
add_dependencies(bench_generated orders_generated)
target_include_directories(bench_generated SYSTEM PRIVATE ${out})
target_link_libraries(bench_generated PRIVATE oa_server)
