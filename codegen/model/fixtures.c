#include "codegen/model/fixtures.h"

#include "codegen/load/folder.h"

typedef struct reading {
    const api *api;
    sources *sources;
    fixtures *found;
    const char *file_name;
} reading;

static const char *name_of(const reading *r, const oa_json *node)
{
    oa_str name = oa_json_string(sources_require(r->sources, node, "name", OA_JSON_STRING));
    return oa_str_format(r->api->arena, "%s: %.*s", r->file_name, OA_STR_ARG(name)).ptr;
}

static const api_schema *schema_named(const reading *r, const oa_json *name)
{
    const api_schema *schema = name ? api_find_schema(r->api, oa_json_string(name)) : NULL;
    if (name && !schema)
        sources_error(r->sources, name, "%s has no schema %s; name one that it has, or delete this fixture",
                      r->api->file_name, sources_quote(r->sources, oa_json_string(name)));
    return schema;
}

static const oa_json *read_pointers(const reading *r, const oa_json *list)
{
    for (size_t i = 0; i < oa_json_items(list).count; i++)
        if (list->array.items[i].kind != OA_JSON_STRING)
            sources_error(r->sources, &list->array.items[i], "a JSON pointer must be a string");
    if (list && list->array.count == 0)
        sources_error(r->sources, list, "list at least one JSON pointer; the whole value's is \"\"");
    return list;
}

static void read_value(const reading *r, const oa_json *node, bool is_valid)
{
    fixture_value value = {.name = name_of(r, node), .node = node};
    value.schema = schema_named(r, sources_require(r->sources, node, "schema", OA_JSON_STRING));
    value.value = sources_require(r->sources, node, "value", OA_JSON_ANY);
    if (!is_valid)
        value.violations = read_pointers(r, sources_require(r->sources, node, "at", OA_JSON_ARRAY));
    OA_APPEND(r->api->arena, &r->found->values, value);
}

static oa_str wire_text(const reading *r, oa_media media, const oa_json *body)
{
    if (!body)
        return (oa_str){0};
    if (media == OA_MEDIA_TEXT || media == OA_MEDIA_BYTES)
        return oa_json_string(body);
    if (media != OA_MEDIA_NDJSON)
        return oa_json_text(body, r->api->arena);
    oa_buf lines = {.arena = r->api->arena};
    for (size_t i = 0; i < oa_json_items(body).count; i++) {
        oa_json_write(&lines, &body->array.items[i]);
        oa_buf_putc(&lines, '\n');
    }
    return oa_buf_str(&lines);
}

static const api_response *response_for(const api_operation *operation, int status)
{
    const int keys[] = {status, status / 100, 0};
    for (size_t k = 0; k < OA_COUNT(keys); k++)
        for (size_t i = 0; i < operation->responses.count; i++)
            if (operation->responses.items[i].response.status == keys[k])
                return &operation->responses.items[i];
    return NULL;
}

static void read_exchange(const reading *r, const oa_json *node)
{
    sources *from = r->sources;
    const oa_json *id = sources_require(from, node, "operation", OA_JSON_STRING);
    const oa_json *request = sources_require(from, node, "request", OA_JSON_OBJECT);
    const oa_json *reply = sources_require(from, node, "reply", OA_JSON_OBJECT);
    const oa_json *status = reply ? sources_require(from, reply, "status", OA_JSON_INTEGER) : NULL;
    const api_operation *operation = id ? api_find_operation(r->api, id->string) : NULL;
    if (id && !operation)
        sources_error(from, id, "%s has no operation %s; name one that it has, or delete this fixture",
                      r->api->file_name, sources_quote(from, id->string));
    if (!operation || !request || !status)
        return;

    fixture_exchange exchange = {.name = name_of(r, node), .node = node, .operation = operation};
    exchange.target = oa_json_string(sources_require(from, request, "target", OA_JSON_STRING));
    exchange.headers = oa_json_members(sources_get(from, request, "headers", OA_JSON_OBJECT));
    exchange.body = wire_text(r, operation->request.media, oa_json_get(request, "body"));
    exchange.request = oa_json_get(request, "body");
    exchange.violations = read_pointers(r, sources_get(from, request, "at", OA_JSON_ARRAY));
    exchange.status = (int)status->integer;
    exchange.response = response_for(operation, exchange.status);
    exchange.reply = oa_json_get(reply, "body");
    if (exchange.response)
        exchange.reply_text = wire_text(r, exchange.response->response.content.media, exchange.reply);
    OA_APPEND(r->api->arena, &r->found->exchanges, exchange);
}

static oa_json_array list_of(const reading *r, const oa_json *root, const char *key)
{
    return oa_json_items(sources_get(r->sources, root, key, OA_JSON_ARRAY));
}

static void read_file(const reading *r, const oa_json *root)
{
    sources_warn_of_strays(r->sources, root, "a fixture file", "contract description pins values invalid exchanges");
    oa_json_array pins = list_of(r, root, "pins");
    for (size_t i = 0; i < pins.count; i++)
        OA_APPEND(r->api->arena, &r->found->pins, {.node = &pins.items[i], .schema = schema_named(r, &pins.items[i])});
    oa_json_array valid = list_of(r, root, "values");
    for (size_t i = 0; i < valid.count; i++)
        read_value(r, &valid.items[i], true);
    oa_json_array invalid = list_of(r, root, "invalid");
    for (size_t i = 0; i < invalid.count; i++)
        read_value(r, &invalid.items[i], false);
    oa_json_array exchanges = list_of(r, root, "exchanges");
    for (size_t i = 0; i < exchanges.count; i++)
        read_exchange(r, &exchanges.items[i]);
}

bool fixtures_load(const api *contract, const char *folder, fixtures *found)
{
    sources *from = contract->sources;
    size_t errors_before = from->error_count;
    oa_str_list paths = {0};
    oa_error error;
    if (!folder_find_files(folder, ".json", contract->arena, &paths, &error))
        return sources_error(from, NULL, "%s", error.message);

    for (size_t i = 0; i < paths.count; i++) {
        const oa_json *root = sources_load(from, paths.items[i].ptr);
        const oa_json *owner = root ? sources_require(from, root, "contract", OA_JSON_STRING) : NULL;
        if (owner && oa_str_is(owner->string, contract->file_name))
            read_file(&(reading){contract, from, found, basename(paths.items[i].ptr)}, root);
    }
    return from->error_count == errors_before;
}
