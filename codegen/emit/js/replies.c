/* Which of an operation's replies are results, and how they come in pages. */
#include "codegen/emit/js/js.h"

static bool is_success(int status)
{
    return status == 2 || status / 100 == 2;
}

bool js_is_result(const api_operation *operation, const api_response *response)
{
    if (response->response.status != 0)
        return is_success(response->response.status);
    for (size_t i = 0; i < operation->responses.count; i++)
        if (is_success(operation->responses.items[i].response.status))
            return false;
    return true;
}

bool js_is_failure(const api_operation *operation, size_t index)
{
    const api_response *response = &operation->responses.items[index];
    return !is_success(response->response.status) &&
           (index == 0 || response[-1].response.status != response->response.status);
}

bool js_is_stream(const api_operation *operation)
{
    size_t streams = 0;
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        if (js_is_result(operation, response) && response->response.content.media != OA_MEDIA_NDJSON)
            return false;
        streams += js_is_result(operation, response);
    }
    return streams > 0;
}

static bool add_reply(api *contract, js_pager *pager, oa_ref reply)
{
    const oa_json *name = oa_json_get(pager->rules, "items_property");
    for (size_t i = 0; i < reply.type->field_count; i++) {
        const oa_field *field = &reply.type->fields[i];
        if (oa_str_equal(field->name, name->string) && field->ref.type->kind == OA_KIND_LIST) {
            OA_APPEND(contract->arena, &pager->replies, reply);
            OA_APPEND(contract->arena, &pager->items, field->ref.type->item);
            return true;
        }
    }
    return sources_error(contract->sources, name, "a page has no list called %s",
                         sources_quote(contract->sources, name->string));
}

/* Without `response_schemas`, each result is a page. */
static bool read_replies(api *contract, const api_operation *operation, js_pager *pager)
{
    const oa_json *listed = sources_get(contract->sources, pager->rules, "response_schemas", OA_JSON_ARRAY);
    oa_json_array names = oa_json_items(listed);
    for (size_t i = 0; i < names.count; i++) {
        const api_schema *schema = api_find_schema(contract, oa_json_string(&names.items[i]));
        if (!schema)
            return sources_error(contract->sources, &names.items[i], "this names no schema of the contract");
        if (!add_reply(contract, pager, schema->ref))
            return false;
    }
    for (size_t i = 0; i < operation->responses.count && names.count == 0; i++) {
        const api_response *response = &operation->responses.items[i];
        oa_content content = response->response.content;
        if (js_is_result(operation, response) && content.ref.type && !add_reply(contract, pager, content.ref))
            return false;
    }
    return true;
}

static bool check_cursor(api *contract, const api_operation *operation, const oa_json *name)
{
    for (size_t i = 0; i < operation->parameters.count; i++)
        if (oa_str_equal(operation->parameters.items[i].parameter.field.name, name->string))
            return true;
    return sources_error(contract->sources, name, "the operation has no parameter called %s",
                         sources_quote(contract->sources, name->string));
}

js_pager *js_read_pager(api *contract, const api_operation *operation)
{
    static const char *const required[] = {"iterator", "items_property", "cursor_property", "cursor_parameter"};
    const oa_json *rules = sources_get(contract->sources, operation->node, "x-polylogue-page", OA_JSON_OBJECT);
    if (!rules)
        return NULL;
    for (size_t i = 0; i < OA_COUNT(required); i++)
        if (!sources_require(contract->sources, rules, required[i], OA_JSON_STRING))
            return NULL;
    js_pager *pager = OA_NEW(contract->arena, js_pager);
    pager->rules = rules;
    bool is_sound = check_cursor(contract, operation, oa_json_get(rules, "cursor_parameter")) &&
                    read_replies(contract, operation, pager);
    return is_sound ? pager : NULL;
}
