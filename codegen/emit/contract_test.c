/* PREFIX_contract_test.c: the fixtures and the routes as tables of Check tests. */
#include "codegen/emit/c.h"

static void add_string(c_braces *braces, const char *name, oa_str text)
{
    if (text.ptr)
        c_add(braces, ".%s = %s", name, c_string(braces->emitter, text));
}

static void add_string_list(c_braces *braces, const char *name, c_braces strings)
{
    if (strings.count == 0)
        return;
    c_add(&strings, "NULL");
    c_add(braces, ".%s = %s", name, c_close(strings, "(const char *const[])"));
}

static void add_violations(c_braces *braces, const oa_json *pointers)
{
    c_braces strings = {.emitter = braces->emitter};
    for (size_t i = 0; i < oa_json_items(pointers).count; i++)
        c_add(&strings, "%s", c_string(braces->emitter, pointers->array.items[i].string));
    add_string_list(braces, "violations", strings);
}

static const char *c_value_case(const emitter *e, const fixture_value *value)
{
    c_braces braces = {.emitter = e};
    add_string(&braces, "name", oa_cstr(value->name));
    c_add(&braces, ".ref = %s", c_ref(e, value->schema->ref));
    add_string(&braces, "json", oa_json_text(value->value, e->arena));
    add_violations(&braces, value->violations);
    return c_close(braces, "");
}

static const char *c_exchange_case(const emitter *e, const fixture_exchange *exchange)
{
    c_braces headers = {.emitter = e};
    for (size_t i = 0; i < exchange->headers.count; i++) {
        const oa_json_member *header = &exchange->headers.members[i];
        bool is_string = header->value.kind == OA_JSON_STRING;
        c_add(&headers, "%s", c_string(e, header->key));
        c_add(&headers, "%s", c_string(e, is_string ? header->value.string : oa_json_text(&header->value, e->arena)));
    }
    c_braces braces = {.emitter = e};
    add_string(&braces, "name", oa_cstr(exchange->name));
    c_add(&braces, ".operation = &%s_operation", exchange->operation->c_name);
    add_string(&braces, "target", exchange->target);
    add_string_list(&braces, "headers", headers);
    add_string(&braces, "body", exchange->body);
    add_violations(&braces, exchange->violations);
    c_add(&braces, ".status = %d", exchange->status);
    add_string(&braces, "reply", exchange->reply_text);
    return c_close(braces, "");
}

static const char *c_route_case(const emitter *e, const api_operation *operation)
{
    oa_buf path = {.arena = e->arena};
    for (const char *next = operation->path.ptr; *next; next++) {
        oa_buf_add(&path, *next == '{' ? OA_STR("sample") : (oa_str){next, 1});
        next += *next == '{' ? strcspn(next, "}") : 0;
    }
    return c_format(e, "{.operation = &%s_operation, .path = %s}", operation->c_name, c_string(e, oa_buf_str(&path)));
}

void emit_contract_test(emitter *e)
{
    c_braces values = {.emitter = e};
    for (size_t i = 0; i < e->fixtures.values.count; i++)
        c_add(&values, "%s", c_value_case(e, &e->fixtures.values.items[i]));
    c_braces exchanges = {.emitter = e};
    for (size_t i = 0; i < e->fixtures.exchanges.count; i++)
        c_add(&exchanges, "%s", c_exchange_case(e, &e->fixtures.exchanges.items[i]));
    c_braces routes = {.emitter = e};
    for (size_t i = 0; i < e->api->operations.count; i++)
        c_add(&routes, "%s", c_route_case(e, &e->api->operations.items[i]));

    c_braces tests = {.emitter = e};
    c_add(&tests, ".api = &%s_api", e->api->prefix);
    c_add_array(&tests, "values", "value_count", "oa_value_case", values);
    c_add_array(&tests, "exchanges", "exchange_count", "oa_exchange_case", exchanges);
    c_add_array(&tests, "routes", "route_count", "oa_route_case", routes);

    const char *includes = c_format(e, "%s\n#include \"oa/contract_test.h\"", c_header_name(e, "operations"));
    oa_buf *out = c_begin_source(e, "contract_test", "The contract's fixtures and routes, as tests.", includes);
    c_define(out, "static const oa_contract_tests tests", tests);
    oa_buf_puts(out, "\nint main(void)\n{\n    return oa_contract_tests_run(&tests);\n}\n");
}
