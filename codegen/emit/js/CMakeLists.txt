# Each generated package carries the runtime, so the generator does too.
foreach(name cookies.js errors.js index.d.ts index.js json.js operation.d.ts pages.js reply.js request.js transport.js)
    set(path ${PROJECT_SOURCE_DIR}/codegen/runtime/js/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
    string(APPEND runtime_files "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
configure_file(runtime.c.in runtime.c @ONLY)

target_sources(codegen PRIVATE
    declarations.c module.c names.c package.c replies.c text.c types.c ${CMAKE_CURRENT_BINARY_DIR}/runtime.c)
