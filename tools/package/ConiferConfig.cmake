# find_package(Conifer) gives the generator, Conifer::codegen, and the libraries that docs/c-client.md lists.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(PkgConfig)

# Only a program that links the client needs libcurl, and only a contract test needs Check.
pkg_check_modules(curl QUIET IMPORTED_TARGET libcurl)
pkg_check_modules(check QUIET IMPORTED_TARGET check)
pkg_check_modules(pcre2 QUIET IMPORTED_TARGET libpcre2-8)
pkg_check_modules(yajl QUIET IMPORTED_TARGET yajl)
if(NOT pcre2_FOUND OR NOT yajl_FOUND)
    set(Conifer_FOUND FALSE)
    set(Conifer_NOT_FOUND_MESSAGE "Conifer needs the development files of PCRE2 and yajl")
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/ConiferTargets.cmake)
