/* JavaScript's names. The contract's own come first, so that what we invent never displaces one. */
#include "codegen/emit/js/js.h"
#include "codegen/model/words.h"

#include <ctype.h>

/* What a module exports or relies on besides the contract's types. */
#define RESERVED_TYPES "ApiError CallOptions ClientOptions ConnectionError OperationErrors Promise ReplyError"

/* An object with a method called `then` would be taken for a promise. */
#define RESERVED_METHODS "constructor then toJSON toString valueOf"

static bool is_plain(oa_str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!isascii(name.ptr[i]) || !isalnum(name.ptr[i]))
            return false;
    return name.len > 0;
}

/* A name of letters and digits keeps its spelling but for the first letter. */
static const char *cased(oa_str name, bool starts_upper, oa_arena *arena)
{
    const char *words = is_plain(name) ? oa_str_copy(arena, name).ptr : words_snake(name, arena);
    words = *words ? words : words_spelled(name, arena);
    if (!starts_upper && isupper(words[0]))
        words = words_snake(name, arena);
    oa_buf out = {.arena = arena};
    oa_buf_puts(&out, isdigit(*words) ? "_" : "");
    for (const char *at = words; *at; at++) {
        bool is_capital = at == words ? starts_upper : at[-1] == '_';
        if (*at != '_')
            oa_buf_putc(&out, is_capital ? (char)toupper(*at) : *at);
    }
    return oa_buf_str(&out).ptr;
}

static const char *claim(table *taken, const char *base, const char *reserved)
{
    oa_str name = oa_cstr(base);
    for (int n = 2; is_one_of_words(name, reserved) || !table_add(taken, NULL, name, taken); n++)
        name = oa_str_format(taken->arena, "%s%d", base, n);
    return name.ptr;
}

const char *js_name_of(const js_client *self, const void *what)
{
    return table_get(&self->type_names, what, (oa_str){0});
}

static void name_type(js_client *self, table *taken, const void *what, oa_str name)
{
    if (!js_name_of(self, what))
        table_add(&self->type_names, what, (oa_str){0}, claim(taken, cased(name, true, self->arena), RESERVED_TYPES));
}

/* Other types are written where they are used. A derived one can lead back to itself, so it needs a name. */
static void name_types(js_client *self, table *taken)
{
    const api *contract = self->emitter->api;
    for (size_t i = 0; i < contract->schemas.count; i++) {
        const api_schema *schema = &contract->schemas.items[i];
        name_type(self, taken, schema->is_alias ? (const void *)schema : schema->ref.type, schema->name);
    }
    for (size_t i = 0; i < contract->types.count; i++) {
        const api_type *type = contract->types.items[i];
        if (type->title.ptr)
            name_type(self, taken, type, type->title);
        else if (type->is_derived && type->c_name)
            name_type(self, taken, type, oa_cstr(type->c_name + strlen(contract->prefix)));
    }
}

/* A parameter goes by its own name, unless `body` or an earlier one has that. */
static oa_str *name_parameters(const api_operation *operation, oa_arena *arena)
{
    oa_str *keys = OA_NEW_ARRAY(arena, oa_str, operation->parameters.count);
    table taken = {.arena = arena};
    table_add(&taken, NULL, OA_STR("body"), keys);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const oa_parameter *parameter = &operation->parameters.items[i].parameter;
        keys[i] = parameter->field.name;
        while (!table_add(&taken, NULL, keys[i], keys))
            keys[i] = oa_str_format(arena, "%s_%s", keys[i].ptr, oa_location_name(parameter->in));
    }
    return keys;
}

static void name_methods(js_client *self, table *types)
{
    api *contract = self->emitter->api;
    oa_arena *arena = self->arena;
    table taken = {.arena = arena};
    for (size_t i = 0; i < contract->operations.count; i++) {
        const api_operation *operation = &contract->operations.items[i];
        js_method *method = &self->methods[i];
        *method = (js_method){
            .operation = operation,
            .name = claim(&taken, cased(operation->id, false, arena), RESERVED_METHODS),
            .keys = name_parameters(operation, arena),
            .pager = js_read_pager(contract, operation),
        };
        const char *arguments = oa_str_format(arena, "%sArguments", cased(oa_cstr(method->name), true, arena)).ptr;
        if (operation->parameters.count > 0 || operation->request_node)
            method->arguments_type = claim(types, arguments, RESERVED_TYPES);
    }
    for (size_t i = 0; i < contract->operations.count; i++) {
        js_pager *pager = self->methods[i].pager;
        if (pager)
            pager->name = claim(&taken, cased(oa_json_string(oa_json_get(pager->rules, "iterator")), false, arena),
                                RESERVED_METHODS);
    }
}

js_client js_name(emitter *e)
{
    js_client self = {
        .emitter = e,
        .arena = e->arena,
        .methods = OA_NEW_ARRAY(e->arena, js_method, e->api->operations.count),
        .type_names.arena = e->arena,
    };
    table types = {.arena = e->arena};
    const char *stem = cased(oa_cstr(e->api->prefix), true, e->arena);
    self.class_name = claim(&types, oa_str_format(e->arena, "%sClient", stem).ptr, RESERVED_TYPES);
    name_types(&self, &types);
    name_methods(&self, &types);
    return self;
}
