#include "engine/model/worker/grammar.h"

#include "engine/model/worker/numerals.h"
#include "engine/model/worker/schema.h"

/* llama.cpp writes a repetition out in full, so a larger bound is not kept. */
#define MAX_REPEAT 64

/* Past these a schema takes any value. */
#define MAX_REFERENCES 256
#define MAX_DEPTH 64

/* The context bounds the tools' schemas, but a reply's is no part of the prompt. */
#define MAX_REPLY_SCHEMA_KIB 256

/* A string holds no surrogate but in a pair, and a number stays finite, so that the JSON parser takes them. */
static const char json_rules[] =
    "colon ::= \":\" \" \"?\n"
    "comma ::= \",\" \" \"?\n"
    "hex ::= [0-9a-fA-F]\n"
    "code ::= [0-9a-cA-Ce-fE-F] hex{3} | [dD] [0-7] hex{2} | [dD] [89abAB] hex{2} \"\\\\u\" [dD] [c-fC-F] hex{2}\n"
    "char ::= [ !#-\\x5B\\x5D-\\uD7FF\\uE000-\\U0010FFFF] | \"\\\\\" ([\"\\\\/bfnrt] | \"u\" code)\n"
    "quote ::= \"\\\"\"\n"
    "string ::= quote char* quote\n"
    "day ::= \"0\" [1-9] | [12] [0-9] | \"3\" [01]\n"
    "date ::= [0-9]{4} \"-\" (\"0\" [1-9] | \"1\" [0-2]) \"-\" day\n"
    "clock ::= ([01] [0-9] | \"2\" [0-3]) \":\" [0-5] [0-9]\n"
    "time ::= clock \":\" [0-5] [0-9] (\".\" [0-9]{1,9})? (\"Z\" | [-+] clock)\n"
    "date-time ::= date \"T\" time\n"
    "uuid ::= hex{8} (\"-\" hex{4}){3} \"-\" hex{12}\n"
    "positive ::= [1-9] [0-9]{0,15}\n"
    "natural ::= \"0\" | positive\n"
    "integer ::= \"0\" | \"-\"? positive\n"
    "number ::= \"-\"? natural (\".\" [0-9]{1,16})? ([eE] [-+]? [0-9]{1,2})?\n"
    "boolean ::= \"true\" | \"false\"\n"
    "null ::= \"null\"\n"
    "array ::= \"[\" (value (comma value)*)? \"]\"\n"
    "object ::= \"{\" (string colon value (comma string colon value)*)? \"}\"\n"
    "value ::= string | number | boolean | null | array | object\n";

typedef struct reference {
    const oa_json *target;
    const char *rule;
} reference;

typedef struct grammar {
    oa_arena *arena;
    oa_buf rules;
    size_t rule_count;
    int depth;
    const oa_json *root; /* the schema of the tool at hand */
    const char *mistake; /* the last that was met in a schema, whose place then takes any value */
    struct {
        OA_LIST_OF(reference);
    } references;
} grammar;

/* Each of these functions gives an expression: the name of a rule, or a sequence without a bare `|`. */
static const char *expression_for(grammar *self, const oa_json *schema);

#define format(self, ...) oa_str_format((self)->arena, __VA_ARGS__).ptr

static const char *new_rule_name(grammar *self)
{
    return format(self, "r%zu", ++self->rule_count);
}

static const char *define(grammar *self, const char *name, const char *body)
{
    oa_buf_printf(&self->rules, "%s ::= %s\n", name, body);
    return name;
}

static const char *rule_of(grammar *self, const char *body)
{
    return define(self, new_rule_name(self), body);
}

static void add_choice(oa_buf *choices, const char *expression)
{
    oa_buf_printf(choices, "%s%s", choices->len > 0 ? " | " : "", expression);
}

/* JSON text has no control characters, so quoting it as a JSON string is quoting it for GBNF. */
static const char *literal(grammar *self, const oa_json *value)
{
    oa_buf out = {.arena = self->arena};
    oa_json_write_string(&out, oa_json_text(value, self->arena));
    return oa_buf_str(&out).ptr;
}

static const char *string_literal(grammar *self, oa_str text)
{
    return literal(self, &(oa_json){.kind = OA_JSON_STRING, .string = text});
}

static const char *any_of(grammar *self, oa_json_array options, const char *express(grammar *, const oa_json *))
{
    oa_buf choices = {.arena = self->arena};
    for (size_t i = 0; i < options.count; i++)
        add_choice(&choices, express(self, &options.items[i]));
    return rule_of(self, oa_buf_str(&choices).ptr);
}

typedef struct repeat {
    int min;
    int max; /* -1 for no bound */
} repeat;

static repeat repeat_of(const oa_json *schema, const char *min_keyword, const char *max_keyword)
{
    const oa_json *min = oa_json_get(schema, min_keyword);
    const oa_json *max = oa_json_get(schema, max_keyword);
    repeat bounds = {.max = -1};
    if (oa_json_is(min, OA_JSON_INTEGER) && min->integer > 0)
        bounds.min = min->integer < MAX_REPEAT ? (int)min->integer : MAX_REPEAT;
    if (oa_json_is(max, OA_JSON_INTEGER) && max->integer >= bounds.min && max->integer <= MAX_REPEAT)
        bounds.max = (int)max->integer;
    return bounds;
}

static const char *repeated(grammar *self, const char *expression, repeat bounds)
{
    if (bounds.max == 0)
        return "";
    return bounds.max < 0 ? format(self, "(%s){%d,}", expression, bounds.min)
                          : format(self, "(%s){%d,%d}", expression, bounds.min, bounds.max);
}

static const char *string_for(grammar *self, const oa_json *schema)
{
    static const char *const formats[] = {"date", "time", "date-time", "uuid"};
    for (size_t i = 0; i < OA_COUNT(formats); i++)
        if (oa_str_is(oa_json_string(oa_json_get(schema, "format")), formats[i]))
            return format(self, "quote %s quote", formats[i]);
    repeat length = repeat_of(schema, "minLength", "maxLength");
    return length.min == 0 && length.max < 0 ? "string"
                                             : format(self, "quote %s quote", repeated(self, "char", length));
}

static const char *number_for(grammar *self, const oa_json *schema, bool is_whole)
{
    const char *bounded = (is_whole ? numerals_for_integer : numerals_for_number)(schema, self->arena);
    if (bounded)
        return bounded;
    return is_whole ? "integer" : "number";
}

static const char *tuple_for(grammar *self, oa_json_array places)
{
    oa_buf items = {.arena = self->arena};
    for (size_t i = 0; i < places.count; i++)
        oa_buf_printf(&items, "%s%s", i > 0 ? " comma " : "", expression_for(self, &places.items[i]));
    return format(self, "\"[\" %s \"]\"", oa_buf_str(&items).ptr);
}

static const char *array_for(grammar *self, const oa_json *schema)
{
    const oa_json *prefix = oa_json_get(schema, "prefixItems");
    oa_json_array places = oa_json_items(prefix ? prefix : oa_json_get(schema, "items"));
    repeat count = repeat_of(schema, "minItems", "maxItems");
    if (places.count > 0 && (size_t)count.min <= places.count && (count.max < 0 || (size_t)count.max >= places.count))
        return tuple_for(self, places);
    if (count.max == 0)
        return "\"[]\"";
    const char *item = rule_of(self, expression_for(self, oa_json_get(schema, "items")));
    repeat later = {.min = count.min > 0 ? count.min - 1 : 0, .max = count.max > 0 ? count.max - 1 : -1};
    return format(self, "\"[\" (%s %s)%s \"]\"", item, repeated(self, format(self, "comma %s", item), later),
                  count.min > 0 ? "" : "?");
}

static const char *map_for(grammar *self, const oa_json *schema)
{
    const oa_json *values = oa_json_get(schema, "additionalProperties");
    bool is_closed = oa_json_is(values, OA_JSON_BOOL) && !values->boolean;
    if (is_closed || (!values && oa_json_get(schema, "properties")))
        return "\"{}\"";
    const char *member = rule_of(self, format(self, "string colon %s", expression_for(self, values)));
    return format(self, "\"{\" (%s (comma %s)*)? \"}\"", member, member);
}

/* Those that `properties` describes, and then those that only `required` names. */
static oa_json_object members_of(grammar *self, const oa_json *schema)
{
    oa_json_object described = schema_properties(schema);
    oa_json_array required = oa_json_items(oa_json_get(schema, "required"));
    const oa_json *others = oa_json_get(schema, "additionalProperties");
    oa_json_member *members = OA_NEW_ARRAY(self->arena, oa_json_member, described.count + required.count);
    oa_json all = {.kind = OA_JSON_OBJECT, .object = {.members = members}};
    for (size_t i = 0; i < described.count; i++)
        members[all.object.count++] = described.members[i];
    for (size_t i = 0; i < required.count; i++) {
        oa_str name = oa_json_string(&required.items[i]);
        if (name.ptr && !oa_json_find(&all, name))
            members[all.object.count++] =
                (oa_json_member){.key = name, .value = others ? *others : (oa_json){.kind = OA_JSON_OBJECT}};
    }
    return all.object;
}

/*
 * Members come in the schema's order, and optional ones may be skipped. Going backwards, `opening` is the rest of an
 * object in which nothing is written yet, and `following` the rest after some member, where each needs a comma.
 */
static const char *object_for(grammar *self, const oa_json *schema)
{
    oa_json_object properties = members_of(self, schema);
    if (properties.count == 0)
        return map_for(self, schema);
    const char *opening = "\"}\"";
    const char *following = opening;
    for (size_t i = properties.count; i-- > 0;) {
        const oa_json_member *property = &properties.members[i];
        const char *key = string_literal(self, property->key);
        const char *member = format(self, "%s colon %s", key, expression_for(self, &property->value));
        bool required = schema_requires(schema, property->key);
        opening =
            rule_of(self, format(self, "%s %s%s%s", member, following, required ? "" : " | ", required ? "" : opening));
        following = rule_of(self, format(self, "(comma %s)%s %s", member, required ? "" : "?", following));
    }
    return format(self, "\"{\" %s", opening);
}

static const char *typed(grammar *self, const oa_json *schema, unsigned kinds)
{
    oa_buf choices = {.arena = self->arena};
    if (kinds & OA_JSON_STRING)
        add_choice(&choices, string_for(self, schema));
    if (kinds & OA_JSON_NUMERIC)
        add_choice(&choices, number_for(self, schema, !(kinds & OA_JSON_NUMBER)));
    if (kinds & OA_JSON_BOOL)
        add_choice(&choices, "boolean");
    if (kinds & OA_JSON_NULL)
        add_choice(&choices, "null");
    if (kinds & OA_JSON_ARRAY)
        add_choice(&choices, array_for(self, schema));
    if (kinds & OA_JSON_OBJECT)
        add_choice(&choices, object_for(self, schema));
    return rule_of(self, oa_buf_str(&choices).ptr);
}

/* The rule is named before it is written, so that a schema may refer to itself. */
static const char *referenced(grammar *self, const oa_json *pointer)
{
    const oa_json *target = schema_resolve(self->root, oa_json_string(pointer), self->arena);
    if (!target)
        self->mistake = format(self, "the $ref %.200s names nothing within it", oa_json_text(pointer, self->arena).ptr);
    for (size_t i = 0; i < self->references.count; i++)
        if (self->references.items[i].target == target)
            return self->references.items[i].rule;
    if (!target || self->references.count == MAX_REFERENCES)
        return "value";
    const char *name = new_rule_name(self);
    OA_APPEND(self->arena, &self->references, (reference){target, name});
    return define(self, name, expression_for(self, target));
}

/* As in {"type": "string", "anyOf": [{"format": "date"}, {"format": "uuid"}]}. */
static oa_json_array with_type_of(grammar *self, const oa_json *schema, oa_json_array options)
{
    const oa_json *type = oa_json_get(schema, "type");
    oa_json *typed_options = oa_arena_copy(self->arena, options.items, options.count * sizeof *options.items);
    for (size_t i = 0; type && i < options.count; i++) {
        oa_json_object given = oa_json_members(&options.items[i]);
        if (oa_json_get(&options.items[i], "type"))
            continue;
        oa_json_member *members = OA_NEW_ARRAY(self->arena, oa_json_member, given.count + 1);
        for (size_t j = 0; j < given.count; j++)
            members[j] = given.members[j];
        members[given.count] = (oa_json_member){.key = OA_STR("type"), .value = *type};
        typed_options[i] = (oa_json){.kind = OA_JSON_OBJECT, .object = {.members = members, .count = given.count + 1}};
    }
    return (oa_json_array){.items = typed_options, .count = options.count};
}

static const char *shape_of(grammar *self, const oa_json *schema)
{
    const oa_json *constant = oa_json_get(schema, "const");
    oa_json_array values = oa_json_items(oa_json_get(schema, "enum"));
    if (constant || values.count > 0)
        return constant ? literal(self, constant) : any_of(self, values, literal);
    if (oa_json_get(schema, "$ref"))
        return referenced(self, oa_json_get(schema, "$ref"));

    /* Beside properties, these only add rules. */
    static const char *const combinators[] = {"anyOf", "oneOf", "allOf"};
    for (size_t i = 0; i < OA_COUNT(combinators) && schema_properties(schema).count == 0; i++) {
        oa_json_array options = oa_json_items(oa_json_get(schema, combinators[i]));
        if (options.count == 1 || (options.count > 1 && strcmp(combinators[i], "allOf") != 0))
            return any_of(self, with_type_of(self, schema, options), expression_for);
    }
    unsigned kinds = schema_kinds(schema);
    return kinds == OA_JSON_ANY ? "value" : typed(self, schema, kinds);
}

static const char *expression_for(grammar *self, const oa_json *schema)
{
    if (self->depth == MAX_DEPTH)
        return "value";
    const oa_json *unknown = schema_unknown_type(schema);
    if (unknown)
        self->mistake = format(self, "%.200s is no type of JSON Schema", oa_json_text(unknown, self->arena).ptr);
    self->depth++;
    const char *expression = shape_of(self, schema);
    self->depth--;
    return expression;
}

static const char *arguments_for(grammar *self, const worker_tool *tool)
{
    self->root = tool->parameters;
    self->references.count = 0;
    const char *arguments = tool->parameters ? expression_for(self, tool->parameters) : "\"{}\"";
    return strcmp(arguments, "value") == 0 ? "object" : arguments;
}

const char *grammar_for_calls(worker_tool_list tools, oa_arena *arena)
{
    grammar self = {.arena = arena, .rules = {.arena = arena}};
    oa_buf calls = {.arena = arena};
    for (size_t i = 0; i < tools.count; i++)
        add_choice(&calls, format(&self, "%s comma \"\\\"arguments\\\"\" colon %s",
                                  string_literal(&self, tools.items[i].name), arguments_for(&self, &tools.items[i])));
    return format(&self, "root ::= \"{\\\"name\\\"\" colon (%s) \"}\\n\"\n%s%s", oa_buf_str(&calls).ptr,
                  oa_buf_str(&self.rules).ptr, json_rules);
}

const char *grammar_for_json(const oa_json *schema, const char *alternative, oa_arena *arena, oa_error *error)
{
    if (oa_json_text(schema, arena).len > (size_t)MAX_REPLY_SCHEMA_KIB << 10) {
        oa_error_set(error, OA_ERROR_INVALID, "the reply's schema may take %d KiB", MAX_REPLY_SCHEMA_KIB);
        return NULL;
    }
    grammar self = {.arena = arena, .rules = {.arena = arena}, .root = schema};
    oa_buf choices = {.arena = arena};
    add_choice(&choices, expression_for(&self, schema));
    if (self.mistake) {
        oa_error_set(error, OA_ERROR_INVALID, "the reply's schema cannot be followed: %s", self.mistake);
        return NULL;
    }
    if (alternative)
        add_choice(&choices, format(&self, "\"%s\"", alternative));
    return format(&self, "root ::= %s\n%s%s", oa_buf_str(&choices).ptr, oa_buf_str(&self.rules).ptr, json_rules);
}
