/* What `new` and `bump` write once, for a person to take over: handlers that answer 501, and a build for them. */
#include "codegen/emit/c.h"

#include "codegen/model/words.h"

/* In these, @ stands for the prefix and ^ for the contract's path. */
static const char cmake_lists[] =
    "cmake_minimum_required(VERSION 3.22)\n"
    "project(@ LANGUAGES C)\n"
    "\n"
    "find_package(Conifer REQUIRED)\n"
    "\n"
    "set(CMAKE_C_STANDARD 11)\n"
    "add_compile_options(-Wall -Wextra)\n"
    "\n"
    "# The generator leaves alone a file that would not change, so a stamp says when it last ran.\n"
    "file(GLOB_RECURSE inputs CONFIGURE_DEPENDS contracts/* handlers/*.txt)\n"
    "set(out ${PROJECT_SOURCE_DIR}/generated/@)\n"
    "set(flags --out ${out} --prefix @)\n"
    "if(EXISTS ${PROJECT_SOURCE_DIR}/contracts/fixtures)\n"
    "    list(APPEND flags --fixtures contracts/fixtures)\n"
    "endif()\n"
    "if(EXISTS ${PROJECT_SOURCE_DIR}/handlers/unbuilt.txt)\n"
    "    list(APPEND flags --unbuilt handlers/unbuilt.txt)\n"
    "endif()\n"
    "add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/generated.stamp\n"
    "    BYPRODUCTS ${out}/@_types.c ${out}/@_operations.c ${out}/@_server.c ${out}/@_client.c\n"
    "               ${out}/@_types.h ${out}/@_operations.h ${out}/@_server.h ${out}/@_client.h\n"
    "    COMMAND Conifer::codegen generate \"contracts/^\" ${flags} --quiet\n"
    "    COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/generated.stamp\n"
    "    DEPENDS Conifer::codegen ${inputs}\n"
    "    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}\n"
    "    VERBATIM)\n"
    "add_custom_target(regenerate DEPENDS ${PROJECT_BINARY_DIR}/generated.stamp)\n"
    "\n"
    "file(GLOB_RECURSE handlers CONFIGURE_DEPENDS handlers/*.c)\n"
    "add_executable(@_server main.c ${handlers} ${out}/@_types.c ${out}/@_operations.c ${out}/@_server.c)\n"
    "add_dependencies(@_server regenerate)\n"
    "target_include_directories(@_server PRIVATE ${out})\n"
    "target_link_libraries(@_server PRIVATE Conifer::oa_server)\n"
    "\n"
    "add_library(@_client EXCLUDE_FROM_ALL ${out}/@_types.c ${out}/@_operations.c ${out}/@_client.c)\n"
    "add_dependencies(@_client regenerate)\n"
    "target_include_directories(@_client PUBLIC ${out})\n"
    "target_link_libraries(@_client PUBLIC Conifer::oa_client)\n";

static const char main_source[] = "#include \"@_server.h\"\n"
                                  "#include \"oa/server.h\"\n"
                                  "\n"
                                  "int main(int argc, char **argv)\n"
                                  "{\n"
                                  "    /* The second argument reaches every handler as `call->context`. */\n"
                                  "    return oa_server_main(&@_routes, NULL, argc, argv);\n"
                                  "}\n";

static const char index_file[] =
    "# PREFIX FILE. With `locked` after it, `conifer-codegen check` refuses a change that breaks the wire.\n"
    "@ ^\n";

static const char readme[] =
    "# @\n"
    "\n"
    "A server for `contracts/^`, on Conifer's runtime.\n"
    "\n"
    "```sh\n"
    "cmake -B build    # add -DCMAKE_PREFIX_PATH=DIR if Conifer is installed in DIR\n"
    "cmake --build build\n"
    "build/@_server --port 8080    # add --base /v1 if the contract's server URL has such a path\n"
    "```\n"
    "\n"
    "Each function in `handlers/` answers 501 until you fill it in. It gets arguments that are already valid, and\n"
    "returns one of the replies that `generated/@/@_server.h` declares for it. The server enforces no `security`:\n"
    "give `oa_server_start()` a gate for that.\n"
    "\n"
    "To call the server from C, link the target `@_client`. `generated/@/js` is a package for JavaScript, and\n"
    "`generated/@/reference.md` describes each operation.\n"
    "\n"
    "Never edit `generated/`. After a change to the contract, `conifer-codegen bump` regenerates it and adds the "
    "missing\n"
    "handlers, and `conifer-codegen check` tells whether everything agrees.\n";

static void emit_template(emitter *e, const char *path, const char *text, const char *contract)
{
    oa_buf *out = emit_file(e, path);
    for (; *text; text++)
        oa_buf_add(out, *text == '@' ? oa_cstr(e->api->prefix) : *text == '^' ? oa_cstr(contract) : (oa_str){text, 1});
}

void emit_skeleton(const emitter *e, oa_buf *out, const api_operation *operation)
{
    if (out->len == 0)
        oa_buf_printf(out, "#include %s\n\n#include \"oa/server.h\"\n", c_header_name(e, "server"));
    oa_buf comment = {.arena = e->arena};
    oa_buf_add(&comment, oa_str_trim(c_describe_operation(e, operation)));
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        oa_buf_printf(&comment, "%s%s%s()", i == 0 ? "\n\nReplies: " : ", ", response->c_name,
                      response->response.content.media == OA_MEDIA_NDJSON ? "_send" : "");
    }
    oa_buf_putc(out, '\n');
    c_comment(out, 0, oa_buf_str(&comment));
    oa_buf_printf(out, "int %s(%s_call *call)\n{\n    return oa_not_implemented(call->exchange);\n}\n",
                  operation->c_name, operation->c_name);
}

/* An operation's first tag, or else the first word of its path that is no version. */
static const char *resource_of(const emitter *e, const api_operation *operation)
{
    oa_json_array tags = oa_json_items(oa_json_get(operation->node, "tags"));
    oa_str name = tags.count > 0 ? oa_json_string(&tags.items[0]) : (oa_str){0};
    oa_str rest = operation->path;
    for (oa_str word; name.len == 0 && oa_str_split(&rest, '/', &word);) {
        int64_t version;
        bool is_version = oa_str_starts_with(word, "v") && oa_str_to_int(oa_str_slice(word, 1, 2), &version);
        if (!is_version && !oa_str_is(word, "api") && !oa_str_starts_with(word, "{"))
            name = word;
    }
    const char *file_name = words_snake(oa_utf8_truncate(name, 80), e->arena);
    return *file_name ? file_name : "root";
}

void emit_project(emitter *e, const char *contract)
{
    emit_template(e, "CMakeLists.txt", cmake_lists, contract);
    emit_template(e, "main.c", main_source, contract);
    emit_template(e, "contracts/index.txt", index_file, contract);
    emit_template(e, "README.md", readme, contract);

    table files = {.arena = e->arena};
    for (size_t i = 0; i < e->api->operations.count; i++) {
        const api_operation *operation = &e->api->operations.items[i];
        oa_str path = oa_cstr(c_format(e, "handlers/%s.c", resource_of(e, operation)));
        if (!table_get(&files, NULL, path))
            table_add(&files, NULL, path, emit_file(e, path.ptr));
        emit_skeleton(e, table_get(&files, NULL, path), operation);
    }
}
