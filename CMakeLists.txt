cmake_minimum_required(VERSION 3.22)
project(conifer VERSION 0.1.0 LANGUAGES C CXX)

option(CONIFER_WERROR "Treat warnings as errors" OFF)
set(CONIFER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options(-Wall -Wextra -Wshadow -fno-semantic-interposition
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>" $<$<BOOL:${CONIFER_WERROR}>:-Werror>)
if(CONIFER_SANITIZE)
    add_compile_options(-fsanitize=${CONIFER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CONIFER_SANITIZE})
endif()

# Our own headers are named from the top, as in "engine/journal/journal.h".
include_directories(${PROJECT_SOURCE_DIR})

include(CTest)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
find_library(MBEDCRYPTO_LIBRARY mbedcrypto REQUIRED)
if(BUILD_TESTING)
    pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
endif()

# Each layer uses only those above it in this list.
add_subdirectory(codegen)
add_subdirectory(contracts)
add_subdirectory(engine)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
