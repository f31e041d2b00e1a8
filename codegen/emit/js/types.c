/* From schemas to TypeScript's types. */
#include "codegen/emit/c.h"
#include "codegen/emit/js/js.h"

#define MAX_SAFE_INTEGER 9007199254740991.0L
#define ANY_OBJECT "{ [key: string]: unknown }"

/* Each of the `add_` functions appends the alternatives that a value may be, so that nested unions come out flat. */
static void add_use(const js_client *self, oa_ref ref, int indent, oa_str_list *options);

static void add(const js_client *self, oa_str_list *options, const char *type)
{
    OA_APPEND(self->arena, options, oa_cstr(type));
}

/* As an operand of `&` or `[]`. */
static const char *operand(const js_client *self, oa_str_list options, int indent)
{
    const char *text = js_either(self, options, indent);
    bool is_compound = options.count > 1 || strstr(text, " & ");
    return is_compound && strcmp(text, "unknown") != 0 ? c_format(self->emitter, "(%s)", text) : text;
}

/* Whether the schema expects integers that a number would round. */
static bool is_wide(const api_type *type)
{
    oa_bound min = type->rules.minimum;
    oa_bound max = type->rules.maximum;
    bool is_64_bits = is_one_of_words(oa_json_string(oa_json_get(type->schema, "format")), "int64 uint64");
    return (max.set ? max.value > MAX_SAFE_INTEGER : is_64_bits) || (min.set && min.value < -MAX_SAFE_INTEGER);
}

static void add_kinds(const js_client *self, const api_type *type, oa_str_list *options)
{
    static const struct {
        unsigned kinds;
        const char *name;
    } names[] = {
        {OA_JSON_STRING, "string"},   {OA_JSON_NUMERIC, "number"},  {OA_JSON_BOOL, "boolean"},
        {OA_JSON_ARRAY, "unknown[]"}, {OA_JSON_OBJECT, ANY_OBJECT}, {OA_JSON_NULL, "null"},
    };
    unsigned accepts = type->descriptor.accepts;
    if (accepts == OA_JSON_ANY) {
        add(self, options, "unknown");
        return;
    }
    if (type->descriptor.kind != OA_KIND_ANY)
        accepts &= ~(unsigned)OA_JSON_NULL; /* each use says that for itself */
    for (size_t i = 0; i < OA_COUNT(names); i++)
        if (accepts & names[i].kinds)
            add(self, options, names[i].name);
    if ((accepts & OA_JSON_INTEGER) && is_wide(type))
        add(self, options, "bigint");
}

static const char *list_of(const js_client *self, oa_ref item, int indent)
{
    oa_str_list options = {0};
    add_use(self, item, indent, &options);
    return c_format(self->emitter, "%s[]", operand(self, options, indent));
}

/* An object that is open only by default gets no index signature, so that a misspelt member is an error. */
static const char *object_of(const js_client *self, const api_type *type, int indent)
{
    const oa_type *object = &type->descriptor;
    if (object->field_count == 0)
        return c_format(self->emitter, "{ [key: string]: %s }",
                        object->extra.type ? js_type(self, object->extra, indent) : "never");
    int inner = indent + JS_INDENT;
    oa_buf out = {.arena = self->arena};
    oa_buf_puts(&out, "{\n");
    for (size_t i = 0; i < object->field_count; i++) {
        const oa_field *field = &object->fields[i];
        js_doc(&out, inner, NULL, type->members[i].schema);
        js_member(&out, inner, field->name, field->required, js_type(self, field->ref, inner));
    }
    bool invites_more = oa_json_get(type->schema, "additionalProperties") || type->rules.pattern_rule_count > 0;
    if (object->extra.type && invites_more)
        oa_buf_printf(&out, "%*s[key: string]: unknown;\n", inner, "");
    oa_buf_printf(&out, "%*s}", indent, "");
    return oa_buf_str(&out).ptr;
}

static void add_strings(const js_client *self, const oa_str *strings, size_t count, oa_str_list *options)
{
    for (size_t i = 0; i < count; i++)
        add(self, options, js_string(strings[i], self->arena));
}

static bool states_its_tags(const oa_variant *variant, oa_str tag)
{
    const oa_type *object = variant->ref.type;
    for (const oa_field *field = object->fields; field < object->fields + object->field_count; field++)
        if (oa_str_equal(field->name, tag))
            return field->ref.type->constant || field->ref.type->name_count == variant->tag_count;
    return false;
}

/* A variant whose tag only the discriminator gives is narrowed by it here. */
static void add_variant(const js_client *self, const oa_variant *variant, oa_str tag, int indent, oa_str_list *options)
{
    if (variant->tag_count == 0 || states_its_tags(variant, tag)) {
        add_use(self, variant->ref, indent, options);
        return;
    }
    oa_str_list own = {0};
    oa_str_list tags = {0};
    add_use(self, variant->ref, indent, &own);
    add_strings(self, variant->tags, variant->tag_count, &tags);
    add(self, options,
        c_format(self->emitter, "%s & { %s: %s }", operand(self, own, indent), js_string(tag, self->arena),
                 js_either(self, tags, indent)));
}

static void add_shape(const js_client *self, const api_type *type, int indent, oa_str_list *options)
{
    const oa_type *descriptor = &type->descriptor;
    oa_json_array values = oa_json_items(type->rules.one_of_values);
    if (descriptor->kind == OA_KIND_CONST)
        values = (oa_json_array){descriptor->constant, 1};

    if (descriptor->kind == OA_KIND_ENUM)
        add_strings(self, descriptor->names, descriptor->name_count, options);
    else if (values.count > 0)
        for (size_t i = 0; i < values.count; i++)
            add(self, options, oa_json_text(&values.items[i], self->arena).ptr);
    else if (descriptor->kind == OA_KIND_UNION)
        for (size_t i = 0; i < descriptor->variant_count; i++)
            add_variant(self, &descriptor->variants[i], descriptor->tag, indent, options);
    else if (descriptor->kind == OA_KIND_OBJECT)
        add(self, options, object_of(self, type, indent));
    else if (descriptor->kind == OA_KIND_LIST)
        add(self, options, list_of(self, descriptor->item, indent));
    else
        add_kinds(self, type, options);
}

/* Of a schema with both properties and alternatives, the model holds one as the shape and the other as a check. */
static void add_definition(const js_client *self, const api_type *type, int indent, oa_str_list *options)
{
    oa_str_list shape = {0};
    add_shape(self, type, indent, &shape);
    for (size_t i = 0; i < type->rules.all_of.count && api_is_struct(&type->descriptor); i++) {
        const api_type *check = api_type_of(type->rules.all_of.items[i]);
        oa_str_list also = {0};
        if (api_is_struct(&check->descriptor) && check->descriptor.kind != type->descriptor.kind)
            add_shape(self, check, indent, &also);
        if (also.count == 0 || oa_str_list_contains(also, OA_STR("unknown")))
            continue;
        const char *both =
            c_format(self->emitter, "%s & %s", operand(self, shape, indent), operand(self, also, indent));
        shape = (oa_str_list){0};
        add(self, &shape, both);
    }
    for (size_t i = 0; i < shape.count; i++)
        OA_APPEND(self->arena, options, shape.items[i]);
}

static void add_use(const js_client *self, oa_ref ref, int indent, oa_str_list *options)
{
    const char *name = js_name_of(self, ref.type);
    if (name)
        add(self, options, name);
    else
        add_definition(self, api_type_of(ref), indent, options);
    if (ref.nullable)
        add(self, options, "null");
}

const char *js_type(const js_client *self, oa_ref ref, int indent)
{
    oa_str_list options = {0};
    add_use(self, ref, indent, &options);
    return js_either(self, options, indent);
}

static void declare(oa_buf *out, const oa_json *schema, const char *name, const char *type)
{
    oa_buf_putc(out, '\n');
    js_doc(out, 0, NULL, schema);
    oa_buf_printf(out, "export type %s =%s%s;\n", name, *type == '\n' ? "" : " ", type);
}

void js_emit_types(const js_client *self, oa_buf *out)
{
    const api *contract = self->emitter->api;
    for (size_t i = 0; i < contract->types.count; i++) {
        const api_type *type = contract->types.items[i];
        oa_str_list options = {0};
        if (!js_name_of(self, type))
            continue;
        add_definition(self, type, 0, &options);
        declare(out, type->schema, js_name_of(self, type), js_either(self, options, 0));
    }
    for (size_t i = 0; i < contract->schemas.count; i++) {
        const api_schema *alias = &contract->schemas.items[i];
        if (alias->is_alias)
            declare(out, alias->schema, js_name_of(self, alias), js_type(self, alias->ref, 0));
    }
}
