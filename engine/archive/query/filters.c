/* The parameters that narrow a query's sessions, each of which is short for a condition. */
#include "engine/archive/query/reader.h"

/* With an expression's own values, all of the filters must stay within the depth that SQLite takes. */
#define MAX_LISTED 64

typedef enum filter_form {
    FILTER_ONE,      /* the value as it is */
    FILTER_START,    /* the same, with a star */
    FILTER_ANY,      /* a list, with commas */
    FILTER_ALL,      /* the same, and each must hold */
    FILTER_SWITCH,   /* true, or false for no filter */
    FILTER_SEQUENCE, /* a list of actions in order */
} filter_form;

static const struct filter {
    const char *name;
    const char *field;
    filter_form form;
    bool is_negated;
    query_op op;
    const char *value; /* of a switch */
    query_unit unit;   /* whose field it is, if not a session's */
} filters[] = {
    {"origin", "origin", .form = FILTER_ANY},
    {"provider", "origin", .form = FILTER_ANY},
    {"exclude_origin", "origin", FILTER_ANY, .is_negated = true},
    {"tag", "tag", .form = FILTER_ANY},
    {"exclude_tag", "tag", FILTER_ANY, .is_negated = true},
    {"repo", "repo", .form = FILTER_ANY},
    {"has_type", "has", .form = FILTER_ANY},
    {"referenced_path", "path", .form = FILTER_ALL},
    {"cwd_prefix", "cwd", .form = FILTER_START},
    {"tool", "tool", .form = FILTER_ALL},
    {"exclude_tool", "tool", FILTER_ANY, .is_negated = true},
    {"action", "action", .form = FILTER_ALL},
    {"exclude_action", "action", FILTER_ANY, .is_negated = true},
    {"action_sequence", "action", FILTER_SEQUENCE, .unit = QUERY_UNIT(ACTION)},
    {"action_text", "text", FILTER_ONE, .unit = QUERY_UNIT(ACTION)},
    {"title", "title", .form = FILTER_ONE},
    {"since", "since", .op = QUERY_OP(GT_EQ)},
    {"until", "until", .op = QUERY_OP(LT_EQ)},
    {"has_tool_use", "has", FILTER_SWITCH, .value = "tools"},
    {"has_paste_evidence", "has", FILTER_SWITCH, .value = "paste"},
    {"has_thinking", "has", FILTER_SWITCH, .value = "thinking"},
    {"typed_only", "has", FILTER_SWITCH, .value = "paste", .is_negated = true},
    {"min_messages", "messages", .op = QUERY_OP(GT_EQ)},
    {"max_messages", "messages", .op = QUERY_OP(LT_EQ)},
    {"min_words", "words", .op = QUERY_OP(GT_EQ)},
    {"max_words", "words", .op = QUERY_OP(LT_EQ)},
    {"message_type", "message_type", .form = FILTER_ANY},
};

typedef struct filter filter;

oa_str_list query_filter_names(oa_arena *arena)
{
    oa_str_list names = {0};
    for (size_t i = 0; i < OA_COUNT(filters); i++)
        OA_APPEND(arena, &names, oa_cstr(filters[i].name));
    return names;
}

/* The condition that any of `values` holds. Its errors name the parameter. */
static bool condition_of(const filter *self, oa_str_list values, oa_arena *arena, query_predicate *out,
                         query_error *error)
{
    const query_source *source = self->unit ? query_source_of(self->unit) : &query_sessions;
    query_clause clause = {
        .name = {source, query_field_named(source, oa_cstr(self->field)), oa_cstr(self->name)},
        .op = self->op ? self->op : QUERY_OP(EQ),
        .is_negated = self->is_negated,
    };
    for (size_t i = 0; i < values.count; i++)
        if (!query_add_value(&clause, values.items[i], arena, error))
            return false;
    clause.name.spelling = oa_cstr(self->field);
    *out = query_predicate_of(&clause, arena);
    return true;
}

static bool conditions_of_each(const filter *self, oa_str_list values, oa_arena *arena, query_predicate_list *out,
                               query_error *error)
{
    for (size_t i = 0; i < values.count; i++)
        if (!condition_of(self, (oa_str_list){.items = &values.items[i], .count = 1}, arena, OA_PUSH(arena, out),
                          error))
            return false;
    return true;
}

/* A sequence may have arrows in place of its commas. */
static oa_str_list values_of(const filter *self, oa_str text, oa_arena *arena)
{
    oa_str_list values = {0};
    if (self->form == FILTER_START)
        text = oa_str_format(arena, "%.*s*", OA_STR_ARG(text));
    if (self->form == FILTER_ONE || self->form == FILTER_START || self->form == FILTER_SWITCH) {
        OA_APPEND(arena, &values, self->value ? oa_cstr(self->value) : text);
        return values;
    }
    bool has_arrows = self->form == FILTER_SEQUENCE && memchr(text.ptr, '>', text.len);
    for (oa_str piece; oa_str_split(&text, has_arrows ? '>' : ',', &piece);) {
        piece.len -= has_arrows && oa_str_ends_with(piece, "-");
        if (oa_str_trim(piece).len > 0)
            OA_APPEND(arena, &values, oa_str_trim(piece));
    }
    return values;
}

static query_predicate sequence_of(query_predicate_list steps, oa_str_list actions, oa_arena *arena)
{
    query_predicate sequence = {.which = QUERY_IS(SEQUENCE), .sequence = {.steps = steps, .actions = actions}};
    for (size_t i = 1; i < steps.count; i++)
        OA_PUSH(arena, &sequence.sequence.constraints)->kind = QUERY_LINK(ORDERED);
    return sequence;
}

static bool apply(const filter *self, oa_str text, query *target, oa_arena *arena, query_error *error)
{
    oa_str_list values = values_of(self, text, arena);
    int most = self->form == FILTER_SEQUENCE ? QUERY_MAX_STEPS : MAX_LISTED;
    if (values.count == 0 || values.count > (size_t)most)
        return query_fail(error, QUERY_FAULT_VALUE, oa_cstr(self->name), "`%s` takes from 1 to %d values", self->name,
                          most);

    query_predicate_list parts = {0};
    bool one_each = self->form == FILTER_ALL || self->form == FILTER_SEQUENCE;
    if (one_each ? !conditions_of_each(self, values, arena, &parts, error)
                 : !condition_of(self, values, arena, OA_PUSH(arena, &parts), error))
        return false;
    query_predicate condition = query_join(QUERY_AND, parts);
    if (self->form == FILTER_SEQUENCE && parts.count > 1)
        condition = sequence_of(parts, values, arena);
    else if (self->unit)
        condition = query_exists(query_source_of(self->unit), condition, arena);
    query_narrow(target, condition, arena);
    return true;
}

bool query_add_filter(query *self, oa_str name, oa_str value, oa_arena *arena, query_error *error)
{
    const filter *found = filters;
    while (found < filters + OA_COUNT(filters) && !oa_str_is(name, found->name))
        found++;
    if (found == filters + OA_COUNT(filters))
        return query_fail(error, QUERY_FAULT_VALUE, name, "`%.*s` is no filter: %s", QUERY_QUOTED(name),
                          query_suggest(name, query_filter_names(arena), arena).ptr);
    value = oa_str_trim(value);
    if (value.len > QUERY_MAX_BYTES || !oa_utf8_is_valid(value) || oa_str_has_nul(value))
        return query_fail(error, QUERY_FAULT_VALUE, name, "`%s` must be at most %d bytes of UTF-8 text, with no NUL",
                          found->name, QUERY_MAX_BYTES);
    bool is_switch = found->form == FILTER_SWITCH;
    if (value.len == 0 || (is_switch && (oa_str_is_nocase(value, "false") || oa_str_is(value, "0"))))
        return true;
    if (is_switch && !oa_str_is_nocase(value, "true") && !oa_str_is(value, "1"))
        return query_fail(error, QUERY_FAULT_VALUE, name, "`%s` takes true or false, not `%.*s`", found->name,
                          QUERY_QUOTED(value));
    return apply(found, value, self, arena, error);
}

/* A value as a route's parameter would spell it. */
static oa_str parameter_text(const oa_json *value, oa_arena *arena)
{
    if (oa_json_is(value, OA_JSON_STRING | OA_JSON_NULL))
        return oa_json_string(value);
    if (!oa_json_is(value, OA_JSON_ARRAY))
        return oa_json_text(value, arena);
    oa_buf list = {.arena = arena};
    for (size_t i = 0; i < value->array.count; i++)
        oa_buf_printf(&list, "%s%.*s", i > 0 ? "," : "", OA_STR_ARG(parameter_text(&value->array.items[i], arena)));
    return oa_buf_str(&list);
}

static bool is_expression(oa_str name)
{
    return oa_str_is(name, "query") || oa_str_is(name, "expression");
}

bool query_parse_parameters(oa_json_object parameters, oa_arena *arena, query *out, query_error *error)
{
    oa_str text = {0};
    for (const oa_json_member *each = parameters.members; each < parameters.members + parameters.count; each++) {
        if (!is_expression(each->key))
            continue;
        if (text.ptr || !oa_json_is(&each->value, OA_JSON_STRING | OA_JSON_NULL))
            return query_fail(error, QUERY_FAULT_VALUE, each->key, "give one `query` or `expression`, as a string");
        text = oa_json_string(&each->value);
    }
    if (!query_parse(text, arena, out, error))
        return false;
    for (const oa_json_member *each = parameters.members; each < parameters.members + parameters.count; each++)
        if (!is_expression(each->key) &&
            !query_add_filter(out, each->key, parameter_text(&each->value, arena), arena, error))
            return false;
    return true;
}

bool query_read_json(query_reader *self, query *out)
{
    oa_error cause;
    const oa_json *parameters = oa_json_parse(self->text, self->arena, &cause);
    if (!parameters)
        return query_fail(self->error, QUERY_FAULT_SYNTAX, (oa_str){0}, "%s (to search for it, put it in quotes)",
                          cause.message);
    if (!query_parse_parameters(oa_json_members(parameters), self->arena, out, self->error))
        return false;
    search_query_expression_clause_ast clause = {.kind = SEARCH_QUERY_EXPRESSION_CLAUSE_AST_KIND_JSON,
                                                 .value = self->text};
    out->text = self->text;
    out->ast.entry = QUERY_ENTRY(JSON);
    OA_APPEND(self->arena, &out->ast.clauses, clause);
    return true;
}
