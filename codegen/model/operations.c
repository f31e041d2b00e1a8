/* Paths and their operations. */
#include "codegen/model/build.h"
#include "codegen/model/words.h"

#define METHODS "get put post delete options head patch trace"

/* GET /pets/{id} becomes get_pets_by_id. */
static oa_str invent_id(api *self, const api_operation *operation)
{
    oa_buf words = {.arena = self->arena};
    oa_buf_printf(&words, "%s ", operation->method);
    for (size_t i = 0; i < operation->path.len; i++)
        oa_buf_add(&words, operation->path.ptr[i] == '{' ? OA_STR(" by ") : oa_str_slice(operation->path, i, i + 1));
    return oa_cstr(words_snake(oa_buf_str(&words), self->arena));
}

static void register_id(api *self, api_operation *operation, table *numbers)
{
    const oa_json *given = sources_get(self->sources, operation->node, "operationId", OA_JSON_STRING);
    oa_str id = given && given->string.len > 0 ? given->string : invent_id(self, operation);
    const api_operation *first = api_find_operation(self, id);
    operation->id = id;
    while (!table_add(&self->operations_by_id, NULL, operation->id, operation))
        operation->id = oa_str_format(self->arena, "%s_%d", id.ptr, table_count_up(numbers, NULL, id));
    if (given && first)
        sources_warn(self->sources, given, "%s already names the operation at %s, so this one is called %s",
                     sources_quote(self->sources, id), sources_place(self->sources, first->node),
                     sources_quote(self->sources, operation->id));
}

static void read_operation(api *self, oa_str path, const oa_json *path_item, const oa_json_member *method)
{
    const oa_json *node = sources_follow(self->sources, &method->value);
    if (!oa_json_is(node, OA_JSON_OBJECT)) {
        sources_error(self->sources, &method->value, "an operation must be an object");
        return;
    }
    sources_warn_of_strays(self->sources, node, "an operation",
                           "tags summary description externalDocs operationId parameters requestBody responses "
                           "callbacks deprecated security servers");
    if (oa_json_get(node, "callbacks"))
        sources_warn(self->sources, oa_json_get(node, "callbacks"), "no code is generated for callbacks");

    api_operation *operation = OA_PUSH(self->arena, &self->operations);
    *operation = (api_operation){.method = words_upper(method->key.ptr, self->arena), .path = path, .node = node};
    operations_read_parameters(self, operation, path_item);
    operations_read_bodies(self, operation);
}

/* The template without its parameters' names; absent if its braces do not pair up. */
static oa_str shape_of_path(const api *self, oa_str path)
{
    oa_buf shape = {.arena = self->arena};
    bool inside = false;
    for (size_t i = 0; i < path.len; i++) {
        char byte = path.ptr[i];
        if (byte == (inside ? '{' : '}') || (inside && byte == '/') || byte == '\0')
            return (oa_str){0};
        if (!inside)
            oa_buf_putc(&shape, byte);
        inside = byte == '{' || (inside && byte != '}');
    }
    return inside ? (oa_str){0} : oa_buf_str(&shape);
}

static oa_str route_key(const api *self, const char *method, oa_str path)
{
    return oa_str_format(self->arena, "%s %.*s", method, OA_STR_ARG(shape_of_path(self, path)));
}

const api_operation *api_find_route(const api *self, const char *method, oa_str path)
{
    return table_get(&self->operations_by_route, NULL, route_key(self, method, path));
}

static void read_path(api *self, const oa_json_member *path, table *routes)
{
    const oa_json *item = sources_follow(self->sources, &path->value);
    oa_str shape = shape_of_path(self, path->key);
    if (!oa_str_starts_with(shape, "/")) {
        sources_error(self->sources, &path->value, "a path starts with a slash, and closes each { before the next");
        return;
    }
    if (strpbrk(path->key.ptr, "?#"))
        sources_warn(self->sources, &path->value,
                     "a ? or a # ends a path, so the server never gets this one's requests");
    if (item && !oa_json_is(item, OA_JSON_OBJECT | OA_JSON_NULL))
        sources_error(self->sources, item, "a path must hold an object of methods");
    sources_warn_of_strays(self->sources, item, "a path", METHODS " summary description servers parameters");

    oa_json_object methods = oa_json_members(item);
    for (size_t i = 0; i < methods.count; i++) {
        const oa_json_member *method = &methods.members[i];
        if (!is_one_of_words(method->key, METHODS))
            continue;
        oa_str route = route_key(self, method->key.ptr, path->key);
        if (table_add(routes, NULL, route, &method->value))
            read_operation(self, path->key, item, method);
        else
            sources_warn(self->sources, &method->value, "this operation is left out: the one at %s takes its requests",
                         sources_place(self->sources, table_get(routes, NULL, route)));
    }
}

void operations_read(api *self, oa_json_object paths)
{
    table routes = {.arena = self->arena};
    table numbers = {.arena = self->arena};
    for (size_t i = 0; i < paths.count; i++)
        if (!oa_str_starts_with(paths.members[i].key, "x-"))
            read_path(self, &paths.members[i], &routes);
    for (size_t i = 0; i < self->operations.count; i++) {
        api_operation *operation = &self->operations.items[i];
        register_id(self, operation, &numbers);
        table_add(&self->operations_by_route, NULL, route_key(self, operation->method, operation->path), operation);
    }
}
