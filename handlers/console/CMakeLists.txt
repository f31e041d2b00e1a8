# The console is embedded: pages/, the generated clients as clients/, and two of Debian's libraries as libraries/.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pages pages/*.js pages/*.css pages/*.svg)
set(generated ${PROJECT_SOURCE_DIR}/generated)

# embed(NAME PATH [DEPENDENCY]): serves the file under that name.
macro(embed name path)
    list(APPEND files ${name}=${path})
    if(${ARGC} GREATER 2)
        list(APPEND inputs ${ARGV2})
    else()
        list(APPEND inputs ${path})
    endif()
endmacro()

foreach(page IN LISTS pages)
    embed(${page} ${CMAKE_CURRENT_SOURCE_DIR}/pages/${page})
endforeach()

# The clients share one runtime. tsconfig.json lays their folders over one another in the same way.
foreach(prefix annotations browse canopy console control host intake search)
    embed(clients/${prefix}.js ${generated}/${prefix}/js/${prefix}.js ${PROJECT_BINARY_DIR}/contracts/${prefix}.stamp)
    list(APPEND generators ${prefix}_generated)
endforeach()
file(GLOB runtime CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/codegen/runtime/js ${PROJECT_SOURCE_DIR}/codegen/runtime/js/*.js)
foreach(module IN LISTS runtime)
    embed(clients/oa/${module} ${PROJECT_SOURCE_DIR}/codegen/runtime/js/${module})
endforeach()

find_file(CONIFER_MARKED marked.umd.min.js PATHS /usr/share/javascript/marked)
find_file(CONIFER_DAGRE dagre.min.js
    PATHS /usr/share/nodejs/dagre/dist ${PROJECT_SOURCE_DIR}/.deps/debian/usr/share/nodejs/dagre/dist)
foreach(library marked dagre)
    string(TOUPPER CONIFER_${library} option)
    if(${option})
        embed(libraries/${library}.js ${${option}})
    else()
        message(WARNING "The console goes without ${library}. tools/serve gets it, or name its file with -D${option}.")
    endif()
endforeach()

list(JOIN files , files)
add_custom_command(OUTPUT assets.c
    COMMAND ${CMAKE_COMMAND} -DFILES=${files} -DSHELL=${CMAKE_CURRENT_SOURCE_DIR}/pages/index.html -DOUT=assets.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake pages/index.html ${inputs}
    COMMENT "Embedding the console" VERBATIM)
add_library(console_assets ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_link_libraries(console_assets PUBLIC oa_types)
add_dependencies(console_assets ${generators})

target_sources(handlers PRIVATE pages.c racks.c sign_in.c)
target_link_libraries(handlers PUBLIC console_assets console_server proxy_link)
