/* Cutting a template into pieces, and rendering it. */
#include "engine/workflow/ensemble/template.h"

#include "engine/workflow/ensemble/names.h"

/* A step's text, and the JSON that it turned out to be (or NULL). */
typedef struct parsed_output {
    const oa_json *text;
    const oa_json *value;
} parsed_output;

typedef struct renderer {
    const template_scope *scope;
    oa_arena *arena;
    oa_error *error;
    size_t room; /* in bytes, for all that is still to be rendered */
    struct {
        OA_LIST_OF(parsed_output);
    } parsed;
} renderer;

static size_t find_pair(oa_str text, const char *pair)
{
    const char *found = memmem(text.ptr, text.len, pair, 2);
    return found ? (size_t)(found - text.ptr) : text.len;
}

static oa_str take(oa_str *rest, size_t count)
{
    oa_str taken = oa_str_slice(*rest, 0, count);
    *rest = oa_str_slice(*rest, count, rest->len);
    return taken;
}

static bool is_dotted_path(oa_str path)
{
    for (oa_str part; oa_str_split(&path, '.', &part);)
        if (!ensemble_name_is_valid(part))
            return false;
    return true;
}

/* Reads what stands between the braces. */
static template_root read_reference(oa_str inside, template_piece *piece)
{
    oa_str path;
    oa_str_split(&inside, '|', &path);
    path = oa_str_trim(path);
    piece->as_json = inside.ptr != NULL;
    if (!is_dotted_path(path) || (piece->as_json && !oa_str_is(oa_str_trim(inside), "json")))
        return TEMPLATE_MALFORMED;

    oa_str root;
    oa_str_split(&path, '.', &root);
    if (!oa_str_split(&path, '.', &piece->name))
        return oa_str_is(root, "input") ? TEMPLATE_INPUT : TEMPLATE_MALFORMED;
    piece->fields = path;
    if (oa_str_is(root, "steps"))
        return TEMPLATE_STEPS;
    if (oa_str_is(root, "inputs") && !path.ptr)
        return TEMPLATE_INPUTS;
    return oa_str_is(root, "channels") && !path.ptr ? TEMPLATE_CHANNELS : TEMPLATE_MALFORMED;
}

bool template_next(oa_str *rest, template_piece *piece)
{
    if (rest->len == 0)
        return false;
    *piece = (template_piece){.root = TEMPLATE_TEXT};
    if (oa_str_starts_with(*rest, "{{{{")) {
        piece->text = oa_str_slice(take(rest, 4), 0, 2);
    } else if (oa_str_starts_with(*rest, "{{{")) {
        piece->text = take(rest, 1);
    } else if (oa_str_starts_with(*rest, "{{")) {
        size_t end = find_pair(*rest, "}}");
        bool closed = end < rest->len;
        piece->text = take(rest, end + 2);
        piece->root = closed ? read_reference(oa_str_slice(piece->text, 2, end), piece) : TEMPLATE_MALFORMED;
    } else {
        piece->text = take(rest, find_pair(*rest, "{{"));
    }
    return true;
}

bool template_is_lone_reference(oa_str text, template_piece *piece)
{
    return template_next(&text, piece) && text.len == 0 && piece->root != TEMPLATE_TEXT;
}

/* Parses each output once, however many of its fields are asked for. */
static const oa_json *read_as_json(renderer *self, const oa_json *text)
{
    for (size_t i = 0; i < self->parsed.count; i++)
        if (self->parsed.items[i].text == text)
            return self->parsed.items[i].value;
    oa_error ignored;
    const oa_json *value = oa_json_parse(text->string, self->arena, &ignored);
    OA_APPEND(self->arena, &self->parsed, (parsed_output){.text = text, .value = value});
    return value;
}

static const oa_json *field_of(const oa_json *value, oa_str field)
{
    oa_json_array array = oa_json_items(value);
    int64_t index;
    if (oa_str_to_int(field, &index) && index >= 0 && (size_t)index < array.count)
        return &array.items[index];
    return oa_json_find(value, field);
}

static bool follow_fields(renderer *self, const template_piece *piece, const oa_json **value)
{
    if (!*value || !piece->fields.ptr)
        return true;
    if ((*value)->kind == OA_JSON_STRING)
        *value = read_as_json(self, *value);
    if (!*value)
        return oa_fail(self->error, OA_ERROR_INVALID, "%.*s asks for a field, but the output of \"%.*s\" is not JSON",
                       OA_STR_ARG(piece->text), OA_STR_ARG(piece->name));
    for (oa_str rest = piece->fields, field; oa_str_split(&rest, '.', &field);) {
        *value = field_of(*value, field);
        if (!*value)
            return oa_fail(self->error, OA_ERROR_INVALID, "%.*s: the output of \"%.*s\" has no field \"%.*s\"",
                           OA_STR_ARG(piece->text), OA_STR_ARG(piece->name), OA_STR_ARG(field));
    }
    return true;
}

static const oa_json *named_value(ensemble_names names, const oa_json *const *values, oa_str name)
{
    size_t index = ensemble_names_find(names, name);
    return values && index != ENSEMBLE_NONE ? values[index] : NULL;
}

static const oa_json *new_string(renderer *self, oa_str text)
{
    oa_json *value = OA_NEW(self->arena, oa_json);
    *value = (oa_json){.kind = OA_JSON_STRING, .string = text.ptr ? text : OA_STR("")};
    return value;
}

static bool resolve(renderer *self, const template_piece *piece, const oa_json **value)
{
    const template_scope *scope = self->scope;
    switch (piece->root) {
    case TEMPLATE_TEXT:
        *value = new_string(self, piece->text);
        return true;
    case TEMPLATE_INPUT:
        *value = new_string(self, scope->input);
        return true;
    case TEMPLATE_INPUTS:
        *value = oa_json_find(scope->inputs, piece->name);
        return true;
    case TEMPLATE_CHANNELS:
        *value = named_value(scope->ensemble->channels.names, scope->channels, piece->name);
        return true;
    case TEMPLATE_STEPS:
        *value = named_value(scope->ensemble->steps.names, scope->steps, piece->name);
        return follow_fields(self, piece, value);
    case TEMPLATE_MALFORMED:
        break;
    }
    return oa_fail(self->error, OA_ERROR_INVALID, "%.*s is not a reference",
                   OA_STR_ARG(oa_utf8_truncate(piece->text, 80)));
}

static bool is_list_of_strings(const oa_json *value)
{
    oa_json_array array = oa_json_items(value);
    for (size_t i = 0; i < array.count; i++)
        if (array.items[i].kind != OA_JSON_STRING)
            return false;
    return value->kind == OA_JSON_ARRAY;
}

static void write_plainly(oa_buf *out, const oa_json *value)
{
    if (value->kind == OA_JSON_STRING) {
        oa_buf_add(out, value->string);
    } else if (is_list_of_strings(value)) {
        for (size_t i = 0; i < value->array.count; i++) {
            oa_buf_puts(out, i > 0 ? "\n" : "");
            oa_buf_add(out, value->array.items[i].string);
        }
    } else {
        oa_json_write(out, value);
    }
}

static bool render(renderer *self, oa_str text, oa_str *rendered)
{
    oa_buf out = {.arena = self->arena};
    for (template_piece piece; template_next(&text, &piece);) {
        const oa_json *value;
        if (!resolve(self, &piece, &value))
            return false;
        if (piece.as_json)
            oa_json_write(&out, value);
        else if (value)
            write_plainly(&out, value);
        if (out.len > self->room)
            return oa_fail(self->error, OA_ERROR_TOO_LARGE, "the template renders to more than %zu MiB",
                           TEMPLATE_MAX_OUTPUT >> 20);
    }
    self->room -= out.len;
    *rendered = oa_buf_str(&out);
    return true;
}

bool template_render(oa_str text, const template_scope *scope, oa_arena *arena, oa_str *out, oa_error *error)
{
    renderer self = {.scope = scope, .arena = arena, .error = error, .room = TEMPLATE_MAX_OUTPUT};
    return render(&self, text, out);
}

static bool render_string(renderer *self, oa_json *value)
{
    template_piece piece;
    bool keeps_type = template_is_lone_reference(value->string, &piece) && piece.as_json;
    /* One that keeps its type is rendered too, so that it counts towards the limit. */
    if (!render(self, value->string, &value->string))
        return false;
    const oa_json *typed = value;
    if (keeps_type && !resolve(self, &piece, &typed))
        return false;
    *value = typed ? *typed : (oa_json){.kind = OA_JSON_NULL};
    return true;
}

/* Replaces `*value` with its rendering. What it points to is copied, not changed. */
static bool render_value(renderer *self, oa_json *value)
{
    if (value->kind == OA_JSON_STRING)
        return render_string(self, value);
    if (oa_json_items(value).count > 0) {
        oa_json *items = oa_arena_copy(self->arena, value->array.items, value->array.count * sizeof *items);
        value->array.items = items;
        for (size_t i = 0; i < value->array.count; i++)
            if (!render_value(self, &items[i]))
                return false;
    } else if (oa_json_members(value).count > 0) {
        oa_json_member *members =
            oa_arena_copy(self->arena, value->object.members, value->object.count * sizeof *members);
        value->object.members = members;
        for (size_t i = 0; i < value->object.count; i++)
            if (!render_value(self, &members[i].value))
                return false;
    }
    return true;
}

bool template_render_args(const oa_json *args, const template_scope *scope, oa_arena *arena, const oa_json **out,
                          oa_error *error)
{
    renderer self = {.scope = scope, .arena = arena, .error = error, .room = TEMPLATE_MAX_OUTPUT};
    oa_json *rendered = oa_arena_copy(arena, args, sizeof *args);
    *out = rendered;
    return render_value(&self, rendered);
}
