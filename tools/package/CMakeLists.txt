# What `cmake --install` installs: the programs, the runtime, the clients, a CMake package and pkg-config files.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME host)

# Builds all that gets installed, and no test.
add_custom_target(installable)
add_dependencies(installable conifer conifer-codegen)

install(TARGETS conifer)
if(TARGET conifer-worker)
    include(worker.cmake)
endif()
set_target_properties(conifer-codegen PROPERTIES EXPORT_NAME codegen)
install(TARGETS conifer-codegen EXPORT Conifer)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/codegen/runtime/include/oa TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/engine/lab/include/conifer TYPE INCLUDE)

# The pkg-config files find the prefix from their own place, so an installation can be moved.
file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# package_library(TARGET DESCRIPTION [REQUIRES module...] [LIBS flag...])
#
# Installs TARGET as Conifer::TARGET, and as the pkg-config module conifer-TARGET, with - for _. The libraries are
# static, so a module names all that its library links.
function(package_library target description)
    cmake_parse_arguments(PARSE_ARGV 2 module "" "" "REQUIRES;LIBS")
    string(REPLACE _ - name conifer-${target})
    list(JOIN module_REQUIRES " " requires)
    list(JOIN module_LIBS " " libs)
    configure_file(module.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
    install(TARGETS ${target} EXPORT Conifer INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    add_dependencies(installable ${target})
endfunction()

package_library(oa_types "Arenas, JSON and the codec of generated types" REQUIRES yajl libpcre2-8 LIBS -lm)
package_library(oa_client "The runtime of generated clients" REQUIRES conifer-oa-types libcurl LIBS -pthread)
package_library(oa_server "The runtime of generated servers" REQUIRES conifer-oa-types LIBS -lcivetweb -ldl -pthread)
if(TARGET oa_testing)
    package_library(oa_testing "The runner of generated contract tests" REQUIRES conifer-oa-server check)
endif()

# A contract's types and, if it has operations, its client.
function(package_contract prefix subject)
    set(headers types)
    package_library(${prefix}_types "The types of ${subject}" REQUIRES conifer-oa-types)
    if(TARGET ${prefix}_client)
        list(APPEND headers operations client)
        package_library(${prefix}_client "The client of ${subject}" REQUIRES conifer-${prefix}-types conifer-oa-client)
    endif()
    list(TRANSFORM headers REPLACE ".+" "${PROJECT_SOURCE_DIR}/generated/${prefix}/${prefix}_\\0.h")
    install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/conifer)
endfunction()

package_contract(host "the Host's native planes")
package_contract(search "the archive's search API")
package_contract(control "the Host's control plane")
package_contract(ensemble "Ensembles")
package_contract(runs "workflow runs")
package_contract(tasks "tasks")
package_contract(tools "tools, grants and staged changes")

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Conifer)
write_basic_package_version_file(ConiferConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT Conifer NAMESPACE Conifer:: FILE ConiferTargets.cmake DESTINATION ${package_folder})
install(FILES ConiferConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/ConiferConfigVersion.cmake DESTINATION ${package_folder})

# js/ in the build folder is @conifer/client: the generated packages laid over one another, so that they share one
# runtime. The Host's goes last, for its package.json.
set(js_contracts control search host)
list(TRANSFORM js_contracts REPLACE ".+" "${PROJECT_SOURCE_DIR}/generated/\\0/js" OUTPUT_VARIABLE js_folders)
add_custom_target(js_package ALL
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${js_folders} ${PROJECT_BINARY_DIR}/js
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/docs/js-client.md ${PROJECT_BINARY_DIR}/js/README.md)
add_dependencies(js_package generated)
install(DIRECTORY ${PROJECT_BINARY_DIR}/js DESTINATION ${CMAKE_INSTALL_DATADIR}/conifer)
add_dependencies(installable js_package)

include(desktop.cmake)
