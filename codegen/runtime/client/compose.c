/* From a call's arguments to its request. A parameter is encoded as JSON first, and written out from that value. */
#include "call.h"

typedef struct draft {
    const oa_operation *operation;
    oa_arena *arena;
    oa_error *error;
    oa_http_header_list pairs[OA_IN_COOKIE + 1]; /* by location; their values are escaped as that requires */
} draft;

static bool refuse(const draft *self, const oa_parameter *parameter, const char *fault)
{
    return oa_fail(self->error, OA_ERROR_INVALID, "%s: the %s parameter %s %s", self->operation->id,
                   oa_location_name(parameter->in), parameter->field.name.ptr, fault);
}

static oa_str text_of(const oa_json *value, oa_arena *arena)
{
    return value->kind == OA_JSON_STRING ? value->string : oa_json_text(value, arena);
}

static void add_text(oa_buf *out, oa_location in, oa_str text)
{
    if (in == OA_IN_HEADER)
        oa_buf_add(out, text);
    else
        oa_url_escape(out, text);
}

static void add_pair(draft *self, oa_location in, oa_str name, oa_str text)
{
    oa_buf value = {.arena = self->arena};
    add_text(&value, in, text);
    OA_APPEND(self->arena, &self->pairs[in], {.name = name, .value = oa_buf_str(&value)});
}

/* A pair for each item of a list, or one for any other value. */
static void add_repeated(draft *self, oa_location in, oa_str name, const oa_json *value)
{
    oa_json_array items = value->kind == OA_JSON_ARRAY ? value->array : (oa_json_array){value, 1};
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i].kind != OA_JSON_NULL)
            add_pair(self, in, name, text_of(&items.items[i], self->arena));
}

/* What goes before an item: the mark of its style, or the delimiter. */
static void add_mark(oa_buf *out, const oa_parameter *parameter, bool is_first)
{
    if (parameter->style == OA_STYLE_MATRIX && (is_first || parameter->delimiter == ';')) {
        oa_buf_putc(out, ';');
        oa_url_escape(out, parameter->field.name);
        oa_buf_putc(out, '=');
    } else if (is_first) {
        oa_buf_puts(out, parameter->style == OA_STYLE_LABEL ? "." : "");
    } else if (parameter->delimiter == ',') {
        oa_buf_putc(out, ',');
    } else {
        add_text(out, parameter->in, (oa_str){&parameter->delimiter, 1});
    }
}

static bool add_delimited(draft *self, const oa_parameter *parameter, const oa_json *value)
{
    bool is_list = value->kind == OA_JSON_ARRAY;
    oa_json_array items = is_list ? value->array : (oa_json_array){value, 1};
    oa_buf joined = {.arena = self->arena};
    for (size_t i = 0; i < items.count; i++) {
        oa_str text = text_of(&items.items[i], self->arena);
        if (is_list && memchr(text.ptr, parameter->delimiter, text.len))
            return refuse(self, parameter, "has an item that holds the list's own separator");
        add_mark(&joined, parameter, i == 0);
        add_text(&joined, parameter->in, text);
    }
    OA_APPEND(self->arena, &self->pairs[parameter->in], {.name = parameter->field.name, .value = oa_buf_str(&joined)});
    return true;
}

static void add_members(draft *self, const oa_parameter *parameter, oa_json_object object)
{
    for (const oa_json_member *member = object.members; member < object.members + object.count; member++) {
        oa_str name = member->key;
        if (parameter->style == OA_STYLE_DEEP)
            name = oa_str_format(self->arena, "%s[%.*s]", parameter->field.name.ptr, OA_STR_ARG(name));
        add_repeated(self, OA_IN_QUERY, name, &member->value);
    }
}

static const oa_json *value_of(const draft *self, const oa_field *field, const void *args)
{
    static const oa_json null = {.kind = OA_JSON_NULL};
    const void *slot = (const char *)args + field->offset;
    if (!oa_field_is_present(field, args) || (field->ref.type->kind == OA_KIND_STRING && !((const oa_str *)slot)->ptr))
        return &null;
    oa_buf text = {.arena = self->arena};
    oa_encode_field(field, args, &text);
    return oa_json_parse(oa_buf_str(&text), self->arena, self->error);
}

static bool add_parameter(draft *self, const oa_parameter *parameter, const void *args)
{
    const oa_field *field = &parameter->field;
    const oa_json *value = value_of(self, field, args);
    if (!value)
        return false;
    if (value->kind == OA_JSON_NULL)
        return !field->required || refuse(self, parameter, "is required");

    if (parameter->style == OA_STYLE_JSON)
        add_pair(self, parameter->in, field->name, oa_json_text(value, self->arena));
    else if (parameter->in == OA_IN_QUERY && parameter->style != OA_STYLE_PLAIN && value->kind == OA_JSON_OBJECT)
        add_members(self, parameter, value->object);
    else if (parameter->in == OA_IN_PATH || (parameter->delimiter && value->kind == OA_JSON_ARRAY))
        return add_delimited(self, parameter, value);
    else
        add_repeated(self, parameter->in, field->name, value);
    return true;
}

static oa_str path_value(const draft *self, oa_str name)
{
    oa_http_header_list pairs = self->pairs[OA_IN_PATH];
    for (size_t i = 0; i < pairs.count; i++)
        if (oa_str_equal(pairs.items[i].name, name))
            return pairs.items[i].value;
    return (oa_str){0};
}

static bool write_path(const draft *self, oa_buf *url)
{
    oa_str rest = oa_cstr(self->operation->path);
    for (oa_str literal, name; oa_str_split(&rest, '{', &literal);) {
        oa_buf_add(url, literal);
        if (!oa_str_split(&rest, '}', &name))
            break;
        /* Each of these would send the call to another route. */
        oa_str value = path_value(self, name);
        if (value.len == 0 || oa_str_is(value, ".") || oa_str_is(value, ".."))
            return oa_fail(self->error, OA_ERROR_INVALID, "%s: the path parameter %.*s cannot be \"%.*s\"",
                           self->operation->id, OA_STR_ARG(name), OA_STR_ARG(value));
        oa_buf_add(url, value);
    }
    return true;
}

static const char *write_url(const draft *self, const char *base_url)
{
    oa_buf url = {.arena = self->arena};
    oa_buf_puts(&url, base_url);
    while (url.len > 0 && url.data[url.len - 1] == '/')
        url.len--;
    if (!write_path(self, &url))
        return NULL;
    oa_http_header_list query = self->pairs[OA_IN_QUERY];
    for (size_t i = 0; i < query.count; i++) {
        oa_buf_putc(&url, i > 0 || strchr(self->operation->path, '?') ? '&' : '?');
        oa_url_escape(&url, query.items[i].name);
        oa_buf_printf(&url, "=%s", query.items[i].value.ptr);
    }
    return oa_buf_str(&url).ptr;
}

static void add_header(draft *self, const char *name, oa_str value)
{
    if (value.len > 0 && !oa_http_header_find(self->pairs[OA_IN_HEADER], name).ptr)
        oa_http_header_add(self->arena, &self->pairs[OA_IN_HEADER], name, value);
}

/* The client's own cookies are a server's words, and go back to it as they came. */
static bool add_cookies(draft *self, oa_http_header_list own)
{
    oa_http_header_list *all = &self->pairs[OA_IN_COOKIE];
    for (size_t i = 0; i < own.count; i++) {
        oa_http_header cookie = own.items[i];
        if (cookie.value.len > 0 && memchr(cookie.value.ptr, ';', cookie.value.len))
            return oa_fail(self->error, OA_ERROR_INVALID, "the cookie %.*s holds a semicolon", OA_STR_ARG(cookie.name));
        OA_APPEND(self->arena, all, cookie);
    }
    oa_buf header = {.arena = self->arena};
    for (size_t i = 0; i < all->count; i++)
        oa_buf_printf(&header, "%s%.*s=%.*s", i > 0 ? "; " : "", OA_STR_ARG(all->items[i].name),
                      OA_STR_ARG(all->items[i].value));
    add_header(self, "Cookie", oa_buf_str(&header));
    return true;
}

/* Any other type stays acceptable, as a refusal may come in one. */
static void add_accept(draft *self)
{
    oa_buf accept = {.arena = self->arena};
    for (size_t i = 0; i < self->operation->response_count; i++) {
        const char *media_type = self->operation->responses[i].content.media_type;
        if (media_type && !strstr(oa_buf_str(&accept).ptr, media_type))
            oa_buf_printf(&accept, "%s, ", media_type);
    }
    if (accept.len > 0)
        add_header(self, "Accept", oa_str_format(self->arena, "%s*/*;q=0.1", oa_buf_str(&accept).ptr));
}

static oa_str encode_body(const draft *self, const void *args)
{
    const oa_operation *operation = self->operation;
    if (operation->request.media == OA_MEDIA_NONE || !oa_field_is_present(&operation->body, args))
        return (oa_str){0};
    if (operation->request.media != OA_MEDIA_JSON && operation->body.ref.type->kind == OA_KIND_STRING)
        return *(const oa_str *)((const char *)args + operation->body.offset);
    oa_buf text = {.arena = self->arena};
    oa_encode_field(&operation->body, args, &text);
    if (operation->request.media == OA_MEDIA_JSON)
        return oa_buf_str(&text);
    return oa_json_string(oa_json_parse(oa_buf_str(&text), self->arena, self->error)); /* an enum's name */
}

static bool add_body(draft *self, const oa_call *call, const void *args, oa_str *body)
{
    const oa_operation *operation = self->operation;
    const char *documented = call->bytes.ptr ? operation->other_media_types[0] : operation->request.media_type;
    oa_str media_type = call->media_type.ptr ? call->media_type : oa_cstr(documented);
    *body = call->bytes.ptr ? call->bytes : encode_body(self, args);
    if (body->ptr && memchr(media_type.ptr, '*', media_type.len) && !call->media_type.ptr)
        return oa_fail(self->error, OA_ERROR_INVALID, "%s takes %s: say which in media_type", operation->id,
                       documented);
    if (body->ptr)
        add_header(self, "Content-Type", media_type);
    return true;
}

static void add_own(draft *self, const oa_client *client)
{
    for (size_t i = 0; i < client->query.count; i++)
        add_pair(self, OA_IN_QUERY, client->query.items[i].name, client->query.items[i].value);
    for (size_t i = 0; i < client->headers.count; i++)
        add_pair(self, OA_IN_HEADER, client->headers.items[i].name, client->headers.items[i].value);
    if (client->bearer.len > 0)
        add_header(self, "Authorization", oa_str_format(self->arena, "Bearer %.*s", OA_STR_ARG(client->bearer)));
}

bool oa_call_compose(const oa_client *client, const oa_call *call, oa_arena *arena, oa_http_request *request,
                     oa_error *error)
{
    const oa_operation *operation = call->operation;
    const void *args = call->args ? call->args : oa_arena_array(arena, 1, operation->args_size);
    draft self = {.operation = operation, .arena = arena, .error = error};
    if (!client->base_url || strpbrk(client->base_url, "?#"))
        return oa_fail(error, OA_ERROR_INVALID, "the client needs a base_url, with no query or fragment");

    add_own(&self, client);
    for (size_t i = 0; i < operation->parameter_count; i++) {
        const oa_parameter *parameter = &operation->parameters[i];
        bool is_replaced =
            parameter->in == OA_IN_HEADER && oa_http_header_find(client->headers, parameter->field.name.ptr).ptr;
        if (!is_replaced && !add_parameter(&self, parameter, args))
            return false;
    }
    add_accept(&self);
    if (!add_cookies(&self, client->cookies) || !add_body(&self, call, args, &request->body))
        return false;
    request->method = operation->method;
    request->headers = self.pairs[OA_IN_HEADER];
    request->url = write_url(&self, client->base_url);
    return request->url != NULL;
}
