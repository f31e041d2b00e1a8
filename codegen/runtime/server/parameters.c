/* Parameters are text. Each becomes the JSON value that its schema expects, and the codec does the rest. */
#include "input.h"
#include "percent.h"

typedef struct item_list {
    OA_LIST_OF(oa_json);
} item_list;

typedef struct member_list {
    OA_LIST_OF(oa_json_member);
} member_list;

/* Every value that was sent under the parameter's name. */
static oa_str_list collect(const oa_input *input, const oa_parameter *parameter)
{
    oa_str name = parameter->field.name;
    oa_str_list texts = {0};
    if (parameter->in == OA_IN_PATH || parameter->in == OA_IN_COOKIE) {
        bool in_path = parameter->in == OA_IN_PATH;
        oa_str text = in_path ? oa_input_path_value(input, name) : oa_input_cookie(input, name);
        if (text.ptr)
            OA_APPEND(input->arena, &texts, in_path ? text : oa_percent_decode(text, false, input->arena));
        return texts;
    }
    bool in_query = parameter->in == OA_IN_QUERY;
    oa_pair_list pairs = in_query ? input->query : input->headers;
    for (size_t i = 0; i < pairs.count; i++)
        if (in_query ? oa_str_equal(pairs.items[i].name, name) : oa_str_is_nocase(pairs.items[i].name, name.ptr))
            OA_APPEND(input->arena, &texts, pairs.items[i].value);
    return texts;
}

/* Reads `text` as anything but a string that the type accepts. */
static bool read_typed(const oa_type *type, oa_str text, oa_arena *arena, oa_json *value)
{
    *value = (oa_json){.kind = OA_JSON_INTEGER};
    if ((type->accepts & OA_JSON_NUMERIC) && oa_str_to_int(text, &value->integer))
        return true;

    bool yes = oa_str_is_nocase(text, "true") || oa_str_is(text, "1");
    *value = (oa_json){.kind = OA_JSON_BOOL, .boolean = yes};
    if ((type->accepts & OA_JSON_BOOL) && (yes || oa_str_is_nocase(text, "false") || oa_str_is(text, "0")))
        return true;

    unsigned kinds = (type->accepts & OA_JSON_NUMERIC ? OA_JSON_NUMERIC : 0) | (type->accepts & OA_JSON_OBJECT);
    oa_error ignored;
    const oa_json *parsed = kinds ? oa_json_parse(text, arena, &ignored) : NULL;
    if (!parsed || !(parsed->kind & kinds))
        return false;
    *value = *parsed;
    return true;
}

/* Text that is nothing else stays a string, so that the codec says what was expected. */
static oa_json read_value(const oa_type *type, oa_str text, oa_arena *arena)
{
    oa_json string = {.kind = OA_JSON_STRING, .string = text};
    oa_json typed;
    oa_error ignored;
    if (!type || type->accepts == OA_JSON_STRING || type == &oa_any_descriptor ||
        !read_typed(type, text, arena, &typed))
        return string;
    return !(type->accepts & OA_JSON_STRING) || oa_validate(type, &typed, arena, &ignored) ? typed : string;
}

static const oa_type *item_type(const oa_type *type)
{
    for (size_t i = 0; i < type->variant_count; i++)
        if (type->variants[i].ref.type->kind == OA_KIND_LIST)
            return type->variants[i].ref.type->item.type;
    return type->item.type;
}

static oa_json read_list(const oa_parameter *parameter, oa_str_list texts, oa_arena *arena)
{
    const oa_type *type = item_type(parameter->field.ref.type);
    item_list list = {0};
    for (size_t i = 0; i < texts.count; i++) {
        oa_str rest = texts.items[i];
        if (!parameter->delimiter)
            OA_APPEND(arena, &list, read_value(type, rest, arena));
        else if (rest.len > 0)
            for (oa_str piece; oa_str_split(&rest, parameter->delimiter, &piece);) {
                piece = oa_str_copy(arena, parameter->in == OA_IN_HEADER ? oa_str_trim(piece) : piece);
                OA_APPEND(arena, &list, read_value(type, piece, arena));
            }
    }
    return (oa_json){.kind = OA_JSON_ARRAY, .array = {list.items, list.count}};
}

static const oa_type *field_type(const oa_type *type, oa_str name)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (oa_str_equal(type->fields[i].name, name))
            return type->fields[i].ref.type;
    return NULL;
}

/* The member that a query name sets: "filter[size]" sets "size", and so does "size" in a spread object that has it. */
static oa_str member_key(const oa_parameter *parameter, oa_str name)
{
    const oa_field *field = &parameter->field;
    size_t length = field->name.len;
    if (name.len > length + 2 && oa_str_starts_with(name, field->name.ptr) && name.ptr[length] == '[' &&
        name.ptr[name.len - 1] == ']')
        return oa_str_slice(name, length + 1, name.len - 1);
    return parameter->style != OA_STYLE_DEEP && field_type(field->ref.type, name) ? name : (oa_str){0};
}

static bool is_list(const oa_type *type, size_t value_count)
{
    return (type->accepts & OA_JSON_ARRAY) && (value_count > 1 || !(type->accepts & ~(OA_JSON_ARRAY | OA_JSON_NULL)));
}

/* The value of the member `key`, from every query name that sets it. False if a single one is given twice. */
static bool read_member(const oa_input *input, const oa_parameter *parameter, oa_str key, oa_json *value)
{
    const oa_type *object = parameter->field.ref.type;
    const oa_type *type = field_type(object, key) ? field_type(object, key) : object->extra.type;
    bool as_list = type && is_list(type, 1);
    item_list list = {0};
    for (size_t i = 0; i < input->query.count; i++) {
        oa_pair pair = input->query.items[i];
        if (!oa_str_equal(member_key(parameter, pair.name), key))
            continue;
        if (!oa_utf8_is_valid(pair.value))
            return false;
        OA_APPEND(input->arena, &list, read_value(as_list ? item_type(type) : type, pair.value, input->arena));
    }
    *value = (oa_json){.kind = OA_JSON_ARRAY, .array = {list.items, list.count}};
    if (!as_list && list.count == 1)
        *value = list.items[0];
    return as_list || list.count == 1;
}

/* An object that is spread over the query, or NULL if no part of it is there. */
static const oa_json *gather_object(const oa_input *input, const oa_parameter *parameter, oa_decoder *decoder)
{
    oa_arena *arena = input->arena;
    oa_json object = {.kind = OA_JSON_OBJECT};
    member_list members = {0};
    for (size_t i = 0; i < input->query.count; i++) {
        oa_str key = member_key(parameter, input->query.items[i].name);
        if (key.len == 0 || oa_json_find(&object, key))
            continue;
        oa_json value;
        if (!oa_utf8_is_valid(key) || !read_member(input, parameter, key, &value)) {
            oa_bind_refuse(decoder, OA_STR("must give each member once, in UTF-8"));
            break;
        }
        OA_APPEND(arena, &members, (oa_json_member){oa_str_copy(arena, key), value});
        object.object = (oa_json_object){members.items, members.count};
    }
    return members.count > 0 ? oa_arena_copy(arena, &object, sizeof object) : NULL;
}

/* Takes the marks of the label or the matrix style off a path's value. NULL, or the mark that is missing. */
static const char *unmark(const oa_parameter *parameter, oa_str_list *texts, oa_arena *arena)
{
    bool is_matrix = parameter->style == OA_STYLE_MATRIX;
    if (texts->count == 0 || !(is_matrix || parameter->style == OA_STYLE_LABEL))
        return NULL;
    oa_str mark = is_matrix ? oa_str_format(arena, ";%s=", parameter->field.name.ptr) : OA_STR(".");
    oa_str rest = texts->items[0];
    texts->count = 0;
    do {
        if (!oa_str_starts_with(rest, mark.ptr))
            return mark.ptr;
        rest = oa_str_slice(rest, mark.len, rest.len);
        const char *next = parameter->delimiter == ';' ? memchr(rest.ptr, ';', rest.len) : NULL;
        size_t length = next ? (size_t)(next - rest.ptr) : rest.len;
        OA_APPEND(arena, texts, oa_str_copy(arena, oa_str_slice(rest, 0, length)));
        rest = oa_str_slice(rest, length, rest.len);
    } while (rest.len > 0);
    return NULL;
}

/* What is wrong with the texts themselves, or NULL. */
static const char *fault_in(oa_str_list texts, bool as_list)
{
    for (size_t i = 0; i < texts.count; i++) {
        if (!oa_utf8_is_valid(texts.items[i]))
            return "must be UTF-8";
        if (!as_list && !oa_str_equal(texts.items[i], texts.items[0]))
            return "must be given once";
    }
    return NULL;
}

static void bind_absent(const oa_input *input, const oa_parameter *parameter, oa_decoder *decoder, void *args)
{
    const oa_field *field = &parameter->field;
    bool may_be_spread = parameter->in == OA_IN_QUERY && (field->ref.type->accepts & OA_JSON_OBJECT);
    const oa_json *value = may_be_spread ? gather_object(input, parameter, decoder) : NULL;
    /* An object with no members is spread as nothing at all. */
    static const oa_json empty = {.kind = OA_JSON_OBJECT};
    if (!value && field->required && parameter->style == OA_STYLE_SPREAD)
        value = &empty;
    if (!value && !oa_json_is(parameter->fallback, OA_JSON_NULL))
        value = parameter->fallback;
    oa_decoder_bind_field(decoder, field, value, args);
}

static void bind_json(const oa_parameter *parameter, oa_str text, oa_decoder *decoder, void *args)
{
    oa_error error;
    const oa_json *value = oa_json_parse(text, decoder->arena, &error);
    if (value)
        oa_decoder_bind_field(decoder, &parameter->field, value, args);
    else
        oa_bind_refuse(decoder, oa_str_format(decoder->arena, "is %s", error.message));
}

static void bind_parameter(const oa_input *input, const oa_parameter *parameter, oa_decoder *decoder, void *args)
{
    const oa_type *type = parameter->field.ref.type;
    oa_str_list texts = collect(input, parameter);
    const char *missing_mark = unmark(parameter, &texts, input->arena);
    bool as_list = parameter->style != OA_STYLE_JSON && is_list(type, texts.count);
    const char *fault = fault_in(texts, as_list);
    if (missing_mark) {
        oa_bind_refuse(decoder, oa_str_format(input->arena, "must start with \"%s\"", missing_mark));
    } else if (texts.count == 0) {
        bind_absent(input, parameter, decoder, args);
    } else if (fault) {
        oa_bind_refuse(decoder, oa_cstr(fault));
    } else if (parameter->style == OA_STYLE_JSON) {
        bind_json(parameter, texts.items[0], decoder, args);
    } else {
        oa_json *value = OA_NEW(input->arena, oa_json);
        *value = as_list ? read_list(parameter, texts, input->arena) : read_value(type, texts.items[0], input->arena);
        oa_decoder_bind_field(decoder, &parameter->field, value, args);
    }
}

void oa_bind_parameters(const oa_input *input, const oa_operation *operation, oa_decoder *decoder, void *args)
{
    oa_buf root = {.arena = input->arena};
    for (size_t i = 0; i < operation->parameter_count; i++) {
        const oa_parameter *parameter = &operation->parameters[i];
        root.len = 0;
        oa_json_pointer_add(&root, oa_cstr(oa_location_name(parameter->in)));
        oa_json_pointer_add(&root, parameter->field.name);
        decoder->root = oa_buf_str(&root);
        bind_parameter(input, parameter, decoder, args);
    }
    decoder->root = OA_STR("");
}
