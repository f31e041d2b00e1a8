/* An operation's path, query, header and cookie parameters. */
#include "codegen/model/build.h"

static bool read_location(api *self, const oa_json *node, oa_location *location)
{
    const oa_json *in = sources_require(self->sources, node, "in", OA_JSON_STRING);
    for (*location = OA_IN_PATH; in && *location <= OA_IN_COOKIE; (*location)++)
        if (oa_str_is(in->string, oa_location_name(*location)))
            return true;
    return in && sources_error(self->sources, in, "a parameter is in path, query, header or cookie, not in %s",
                               sources_quote(self->sources, in->string));
}

static bool has_style(const oa_json *node, const char *style)
{
    return oa_str_is(oa_json_string(oa_json_get(node, "style")), style);
}

static char read_delimiter(api *self, const oa_json *node, oa_location in)
{
    const oa_json *style = sources_get(self->sources, node, "style", OA_JSON_STRING);
    const oa_json *explode = sources_get(self->sources, node, "explode", OA_JSON_BOOL);
    if (style && !is_one_of_words(style->string, "form simple spaceDelimited pipeDelimited deepObject") &&
        !(in == OA_IN_PATH && is_one_of_words(style->string, "label matrix")))
        sources_warn(self->sources, style, "%s is no style of a %s parameter, so the value is read as it stands",
                     sources_quote(self->sources, style->string), oa_location_name(in));
    bool repeats = explode ? explode->boolean : !style || has_style(node, "form");
    if (repeats && in == OA_IN_QUERY)
        return 0;
    if (repeats && in == OA_IN_PATH && (has_style(node, "label") || has_style(node, "matrix")))
        return has_style(node, "label") ? '.' : ';';
    return has_style(node, "spaceDelimited") ? ' ' : has_style(node, "pipeDelimited") ? '|' : ',';
}

static bool names_an_object(const oa_json *schema)
{
    return oa_str_is(oa_json_string(oa_json_get(schema, "type")), "object") || oa_json_get(schema, "properties");
}

/* Parameters are read before types are filled, so this goes by the keywords of the schema and its allOf. */
static bool is_structured(api *self, const oa_json *schema)
{
    const oa_json *meant = schema ? api_type_of(schema_use(self, schema))->schema : NULL;
    oa_json_array parts = oa_json_items(oa_json_get(meant, "allOf"));
    for (size_t i = 0; i < parts.count; i++)
        if (names_an_object(sources_follow(self->sources, &parts.items[i])))
            return true;
    return names_an_object(meant) || names_an_object(sources_follow(self->sources, meant));
}

static oa_style style_of_text(const oa_json *node, oa_location in)
{
    if (in != OA_IN_PATH)
        return OA_STYLE_PLAIN;
    return has_style(node, "label") ? OA_STYLE_LABEL : has_style(node, "matrix") ? OA_STYLE_MATRIX : OA_STYLE_PLAIN;
}

/* The schema that the parameter's text is checked against; NULL if it is taken as it comes. */
static const oa_json *read_style(api *self, const oa_json *node, oa_parameter *parameter)
{
    oa_json_object content = oa_json_members(sources_get(self->sources, node, "content", OA_JSON_OBJECT));
    const oa_json *schema = oa_json_get(content.count > 0 ? &content.members[0].value : node, "schema");
    bool in_query = parameter->in == OA_IN_QUERY;
    if (content.count > 0 && strstr(content.members[0].key.ptr, "json"))
        parameter->style = OA_STYLE_JSON;
    else if (in_query && has_style(node, "deepObject"))
        parameter->style = OA_STYLE_DEEP;
    else if (!is_structured(self, schema))
        parameter->style = style_of_text(node, parameter->in);
    else if (in_query && content.count == 0 && !parameter->delimiter)
        parameter->style = OA_STYLE_SPREAD;
    else {
        sources_warn(self->sources, schema, "an object in this style is not enforced: the handler gets its text");
        return NULL;
    }
    return schema;
}

static void read_value(api *self, const oa_json *node, oa_parameter *parameter)
{
    const oa_json *schema = read_style(self, node, parameter);
    parameter->field.ref = schema ? schema_use(self, schema) : schema_plain(self, OA_KIND_STRING, OA_JSON_STRING);

    const oa_json *fallback = oa_json_get(schema, "default");
    fallback = fallback ? fallback : oa_json_get(api_type_of(parameter->field.ref)->schema, "default");
    if (!parameter->field.required && !oa_json_is(fallback, OA_JSON_NULL))
        parameter->fallback = fallback;
}

static bool is_in_template(api *self, oa_str path, oa_str name)
{
    return strstr(path.ptr, oa_str_format(self->arena, "{%s}", name.ptr).ptr);
}

static api_parameter *find(const api_operation *operation, oa_location in, oa_str name)
{
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const oa_parameter *known = &operation->parameters.items[i].parameter;
        if (known->in == in && (in == OA_IN_HEADER ? oa_str_is_nocase(known->field.name, name.ptr)
                                                   : oa_str_equal(known->field.name, name)))
            return &operation->parameters.items[i];
    }
    return NULL;
}

/* OpenAPI leaves three headers to the media types and to `security`. */
static bool is_ignored(api *self, const api_operation *operation, const oa_json *node, oa_location in, oa_str name)
{
    bool is_stray = in == OA_IN_PATH && !is_in_template(self, operation->path, name);
    bool is_reserved =
        in == OA_IN_HEADER && (oa_str_is_nocase(name, "Accept") || oa_str_is_nocase(name, "Content-Type") ||
                               oa_str_is_nocase(name, "Authorization"));
    if (is_stray)
        sources_warn(self->sources, node, "this parameter is ignored, since its name is not in the path %s",
                     sources_quote(self->sources, operation->path));
    if (is_reserved)
        sources_warn(self->sources, node, "a parameter for the header %s is ignored, as OpenAPI says", name.ptr);
    return is_stray || is_reserved;
}

/* A later parameter replaces one of the same name and place, as an operation's does its path's. */
static void read_parameter(api *self, api_operation *operation, const oa_json *node)
{
    const oa_json *name = sources_require(self->sources, node, "name", OA_JSON_STRING);
    oa_location in;
    if (!name || !read_location(self, node, &in))
        return;
    sources_warn_of_strays(self->sources, node, "a parameter",
                           "name in description required deprecated allowEmptyValue style explode allowReserved "
                           "schema example examples content");
    if (is_ignored(self, operation, node, in, name->string))
        return;
    if (oa_json_is_true(oa_json_get(node, "allowEmptyValue")))
        sources_warn(self->sources, oa_json_get(node, "allowEmptyValue"),
                     "\"allowEmptyValue\" is ignored: an empty value must fit the schema too");

    bool required = oa_json_is_true(sources_get(self->sources, node, "required", OA_JSON_BOOL));
    api_parameter parameter = {
        .parameter = {.in = in, .field = {.name = name->string, .required = required || in == OA_IN_PATH}},
        .node = node,
    };
    parameter.parameter.delimiter = read_delimiter(self, node, in);
    read_value(self, node, &parameter.parameter);
    api_parameter *slot = find(operation, in, name->string);
    *(slot ? slot : OA_PUSH(self->arena, &operation->parameters)) = parameter;
}

static void read_list(api *self, api_operation *operation, const oa_json *owner)
{
    oa_json_array list = oa_json_items(sources_get(self->sources, owner, "parameters", OA_JSON_ARRAY | OA_JSON_NULL));
    for (size_t i = 0; i < list.count; i++) {
        const oa_json *node = sources_follow(self->sources, &list.items[i]);
        if (node)
            read_parameter(self, operation, node);
    }
}

static void add_undeclared(api *self, api_operation *operation)
{
    for (const char *open = strchr(operation->path.ptr, '{'); open; open = strchr(open + 1, '{')) {
        oa_str name = oa_str_copy(self->arena, (oa_str){open + 1, strcspn(open + 1, "}")});
        if (find(operation, OA_IN_PATH, name))
            continue;
        sources_warn(self->sources, operation->node, "the path's parameter %s is not declared, so it is a string",
                     sources_quote(self->sources, name));
        oa_field field = {.name = name, .ref = schema_plain(self, OA_KIND_STRING, OA_JSON_STRING), .required = true};
        OA_APPEND(self->arena, &operation->parameters, {.parameter = {.in = OA_IN_PATH, .field = field}});
    }
}

void operations_read_parameters(api *self, api_operation *operation, const oa_json *path_item)
{
    read_list(self, operation, path_item);
    read_list(self, operation, operation->node);
    add_undeclared(self, operation);
}

api_parameter_list operations_read_headers(api *self, const oa_json *response)
{
    api_parameter_list list = {0};
    oa_json_object headers =
        oa_json_members(sources_get(self->sources, response, "headers", OA_JSON_OBJECT | OA_JSON_NULL));
    for (size_t i = 0; i < headers.count; i++) {
        const oa_json *node = sources_follow(self->sources, &headers.members[i].value);
        oa_field field = {
            .name = headers.members[i].key,
            .ref = schema_use(self, oa_json_get(node, "schema")),
            .required = oa_json_is_true(oa_json_get(node, "required")),
        };
        OA_APPEND(self->arena, &list, {.parameter = {.in = OA_IN_HEADER, .field = field}, .node = node});
    }
    return list;
}

void operations_review_defaults(api *self, api_operation *operation)
{
    for (size_t i = 0; i < operation->parameters.count; i++) {
        oa_parameter *parameter = &operation->parameters.items[i].parameter;
        oa_error error;
        if (parameter->fallback && !oa_validate(parameter->field.ref.type, parameter->fallback, self->arena, &error)) {
            sources_warn(self->sources, parameter->fallback, "this default is ignored, since it %s",
                         error.violations.items[0].message.ptr);
            parameter->fallback = NULL;
        }
    }
}
