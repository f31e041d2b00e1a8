/* js/: an npm package that holds the client and its runtime. */
#include "codegen/emit/c.h"
#include "codegen/emit/js/js.h"

#define MAX_VERSION_PART 999999999

/* npm takes only MAJOR.MINOR.PATCH, so "v2.1" is 2.1.0, and a version with no number first is 0.0.0. */
static const char *package_version(const emitter *e)
{
    oa_str rest = e->api->version;
    rest = oa_str_slice(rest, oa_str_starts_with(rest, "v"), rest.len);
    int parts[3] = {0};
    oa_str part;
    int64_t number;
    for (size_t i = 0; i < OA_COUNT(parts) && oa_str_split(&rest, '.', &part); i++) {
        if (!oa_str_to_int(part, &number) || number < 0 || number > MAX_VERSION_PART)
            break;
        parts[i] = (int)number;
    }
    return c_format(e, "%d.%d.%d", parts[0], parts[1], parts[2]);
}

/* The pattern among its exports lets other contracts' modules be copied in beside this one. */
static void emit_manifest(emitter *e)
{
    const char *prefix = e->api->prefix;
    oa_str name = oa_json_string(oa_json_get(oa_json_get(e->api->root, "x-generated-client"), "package"));
    oa_buf *out = emit_file(e, "js/package.json");
    oa_buf_printf(out, "{\n  \"name\": %s,\n  \"version\": \"%s\",\n  \"description\": %s,\n",
                  js_string(name.len > 0 ? name : oa_str_format(e->arena, "%s-client", prefix), e->arena),
                  package_version(e),
                  js_string(oa_str_format(e->arena, "A client for %.*s", OA_STR_ARG(e->api->title)), e->arena));
    oa_buf_printf(out,
                  "  \"type\": \"module\",\n"
                  "  \"main\": \"./%s.js\",\n"
                  "  \"types\": \"./%s.d.ts\",\n"
                  "  \"exports\": {\n"
                  "    \".\": { \"types\": \"./%s.d.ts\", \"default\": \"./%s.js\" },\n"
                  "    \"./oa\": { \"types\": \"./oa/index.d.ts\", \"default\": \"./oa/index.js\" },\n"
                  "    \"./package.json\": \"./package.json\",\n"
                  "    \"./*\": { \"types\": \"./*.d.ts\", \"default\": \"./*.js\" }\n"
                  "  },\n"
                  "  \"sideEffects\": false,\n"
                  "  \"engines\": { \"node\": \">=20\" }\n"
                  "}\n",
                  prefix, prefix, prefix, prefix);
}

void emit_js_client(emitter *e)
{
    js_client client = js_name(e);
    js_emit_module(&client);
    js_emit_declarations(&client);
    emit_manifest(e);
    for (const struct js_runtime_file *file = js_runtime_files; file->name; file++)
        oa_buf_puts(emit_file(e, c_format(e, "js/oa/%s", file->name)), file->text);
}

void emit_js_types(emitter *e)
{
    js_client client = js_name(e);
    js_emit_types(&client, js_begin(&client, "d.ts", "The contract's schemas, as TypeScript types."));
}
