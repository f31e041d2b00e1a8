/* A field and what it is compared with: repo:app, tool:(read|edit), words >= 5, date between 7d and 1d. */
#include "engine/archive/query/reader.h"

#define OWNER_PREFIX "session."

/* Longest first. */
static const query_op operators[] = {QUERY_OP(GT_EQ), QUERY_OP(LT_EQ), QUERY_OP(GT), QUERY_OP(LT), QUERY_OP(EQ)};

static const char *const truths[] = {"true", "yes", "1", NULL};
static const char *const untruths[] = {"false", "no", "0", NULL};

static query_op take_operator(query_reader *self)
{
    for (size_t i = 0; i < OA_COUNT(operators); i++)
        if (query_take(self, search_query_field_predicate_ast_op_name(operators[i]).ptr))
            return operators[i];
    return 0;
}

static query_name look_up(const query_source *source, oa_str spelling)
{
    size_t prefix = strlen(OWNER_PREFIX);
    bool of_owner = oa_str_is_nocase(oa_str_slice(spelling, 0, prefix), OWNER_PREFIX);
    query_name name = {.source = of_owner ? &query_sessions : source, .spelling = spelling};
    name.field = query_field_named(name.source, oa_str_slice(spelling, of_owner ? prefix : 0, spelling.len));
    return name;
}

static bool is_ordered(const query_field *field)
{
    return field->match == QUERY_MATCH_NUMBER || (field->match == QUERY_MATCH_TIME && !field->op);
}

/* std::vector, http://host, "error: no such file" and "x = y" are words. */
bool query_at_clause(query_reader self, const query_source *source)
{
    oa_str spelling = query_take_name(&self);
    if (spelling.len == 0)
        return false;
    const query_field *field = look_up(source, spelling).field;
    if (!query_at_gap(&self) && query_take(&self, ":"))
        return query_at_gap(&self) ? field != NULL : !query_take(&self, ":") && (field || !query_take(&self, "//"));
    if (query_take_keyword(&self, "between"))
        return field && is_ordered(field) && (field->match == QUERY_MATCH_TIME || query_at_digit(&self));
    query_op op = query_take(&self, "!=") ? QUERY_OP(EQ) : take_operator(&self);
    return op && (field || (op != QUERY_OP(EQ) && query_at_digit(&self)));
}

static oa_str suggest_field(query_name name, const query_source *source, oa_arena *arena)
{
    const char *dot = name.source != source ? memchr(name.spelling.ptr, '.', name.spelling.len) : NULL;
    oa_str word = oa_str_slice(name.spelling, dot ? (size_t)(dot + 1 - name.spelling.ptr) : 0, name.spelling.len);
    if (name.source->unit && query_field_named(&query_sessions, word))
        return oa_str_format(arena, "did you mean `" OWNER_PREFIX "%.*s`?", OA_STR_ARG(word));
    for (query_unit unit = 1; !source->unit && unit <= QUERY_LAST_UNIT; unit++)
        if (query_field_named(query_source_of(unit), word))
            return oa_str_format(arena, "did you mean `exists %s(%.*s:...)`?", query_source_of(unit)->singular,
                                 OA_STR_ARG(word));
    return query_suggest(word, query_field_names(name.source, arena), arena);
}

bool query_read_name(query_reader *self, const query_source *source, query_name *name)
{
    size_t at = query_skip(self);
    oa_str spelling = query_take_name(self);
    if (spelling.len == 0)
        return query_expected(self, "a field");
    *name = look_up(source, spelling);
    if (!name->field) {
        query_error_set(self->error, QUERY_FAULT_SYNTAX, spelling, "%s have no field `%.*s`%s: %s",
                        name->source->plural, QUERY_QUOTED(spelling),
                        source->unit ? "" : " (to search for it, put it in quotes)",
                        suggest_field(*name, source, self->arena).ptr);
        return query_blame(self, at);
    }
    name->spelling = oa_str_format(self->arena, "%s%s", name->source == source ? "" : OWNER_PREFIX, name->field->name);
    return true;
}

static bool is_among(oa_str value, const char *const *words)
{
    for (; *words; words++)
        if (oa_str_is_nocase(value, *words))
            return true;
    return false;
}

/* An origin may be cut short at a hyphen: codex, or claude for all of that maker's. */
static bool is_short_for(oa_str value, oa_str word)
{
    return value.len < word.len && word.ptr[value.len] == '-' && strncasecmp(value.ptr, word.ptr, value.len) == 0;
}

static bool add_word(query_clause *clause, oa_str value, oa_str_list words, oa_arena *arena, query_error *error)
{
    size_t before = clause->values.count;
    for (size_t i = 0; i < words.count; i++)
        if (oa_str_is_nocase(value, words.items[i].ptr) || is_short_for(value, words.items[i]))
            OA_APPEND(arena, &clause->values, words.items[i]);
    return clause->values.count > before ||
           query_fail(error, QUERY_FAULT_VALUE, clause->name.spelling, "`%.*s` is no value of `%s`: %s",
                      QUERY_QUOTED(value), clause->name.spelling.ptr, query_suggest(value, words, arena).ptr);
}

/* What the value should have been, or NULL if it will do. */
static const char *complaint_about(const query_field *field, oa_str value)
{
    int64_t number;
    switch (field->match) {
    case QUERY_MATCH_NUMBER:
        return oa_str_to_int(value, &number) ? NULL : "a whole number";
    case QUERY_MATCH_FLAG:
        return is_among(value, truths) || is_among(value, untruths) ? NULL : "true or false";
    case QUERY_MATCH_WORDS:
        return query_has_letters(value) ? NULL : "a word";
    case QUERY_MATCH_SESSION:
    case QUERY_MATCH_MEANING:
        return oa_str_is(value, QUERY_ID_MARK) ? "a session's id after it" : NULL;
    default:
        return NULL;
    }
}

bool query_add_value(query_clause *clause, oa_str value, oa_arena *arena, query_error *error)
{
    const query_field *field = clause->name.field;
    oa_str name = clause->name.spelling;
    if (value.len == 0)
        return query_fail(error, QUERY_FAULT_SYNTAX, name, "`%s` needs a value, with no space before it", name.ptr);
    oa_str_list words = query_field_words(field, arena);
    if (words.count > 0)
        return add_word(clause, value, words, arena, error);

    const char *complaint = complaint_about(field, value);
    if (complaint)
        return query_fail(error, QUERY_FAULT_VALUE, name, "`%s` takes %s, not `%.*s`", name.ptr, complaint,
                          QUERY_QUOTED(value));
    int64_t time;
    oa_error cause;
    if (field->match == QUERY_MATCH_TIME && !query_parse_date(value, 0, &time, &cause))
        return query_fail(error, QUERY_FAULT_VALUE, name, "%s", cause.message);
    if (field->match == QUERY_MATCH_FLAG)
        value = oa_cstr(is_among(value, truths) ? truths[0] : untruths[0]);
    OA_APPEND(arena, &clause->values, value);
    return true;
}

static bool read_value(query_reader *self, query_clause *clause)
{
    size_t at = query_skip(self);
    query_reader ahead = *self;
    clause->is_quoted = query_at_quote(self) || query_take(&ahead, "'");
    oa_str value = clause->is_quoted ? (oa_str){0} : query_take_bare(self);
    if ((clause->is_quoted && !query_read_quoted(self, &value)) || !query_count_value(self))
        return false;
    return query_add_value(clause, value, self->arena, self->error) || query_blame(self, at);
}

static bool takes_one_value(const query_clause *clause)
{
    query_match match = clause->name.field->match;
    return clause->op != QUERY_OP(EQ) || match == QUERY_MATCH_MEANING || match == QUERY_MATCH_LANE;
}

static bool read_values(query_reader *self, query_clause *clause)
{
    size_t at = query_skip(self);
    if (!query_take(self, "("))
        return read_value(self, clause);
    if (takes_one_value(clause))
        return query_refuse(self, at, "`%s` takes one value here", clause->name.spelling.ptr);
    do {
        if (!read_value(self, clause))
            return false;
    } while (query_take(self, "|"));
    return query_take(self, ")") || query_expected(self, "`|` or `)`");
}

static bool read_range(query_reader *self, query_clause *clause)
{
    clause->is_range = true;
    return read_value(self, clause) && (query_take_keyword(self, "and") || query_expected(self, "`and`")) &&
           read_value(self, clause);
}

/* Only a field with an order takes an operator after its colon, so title:<html> is text. */
static bool read_operator(query_reader *self, query_clause *clause)
{
    const query_field *field = clause->name.field;
    if (query_take(self, ":")) {
        if (query_at_gap(self))
            return query_add_value(clause, OA_STR(""), self->arena, self->error) || query_blame(self, self->at);
        clause->op = is_ordered(field) ? take_operator(self) : 0;
    } else if (query_take(self, "!=")) {
        clause->is_negated = clause->is_unequal = true;
    } else {
        clause->op = take_operator(self);
    }
    if (!clause->op)
        clause->op = field->op ? field->op : QUERY_OP(EQ);
    return true;
}

static bool check_operator(query_reader *self, const query_clause *clause, size_t at)
{
    const query_field *field = clause->name.field;
    const char *name = clause->name.spelling.ptr;
    if (field->match == QUERY_MATCH_TIME && !field->op && clause->op == QUERY_OP(EQ))
        return query_refuse(self, at, "`%s` takes <, <=, >, >= or between, as in `%s >= 2026-01-31`", name, name);
    if (!is_ordered(field) && clause->op != (field->op ? field->op : QUERY_OP(EQ)))
        return query_refuse(self, at, "`%s` takes a colon, as in `%s:value`", name, name);
    return true;
}

bool query_read_clause(query_reader *self, const query_source *source, query_clause *clause)
{
    *clause = (query_clause){0};
    if (!query_read_name(self, source, &clause->name))
        return false;
    size_t at = query_skip(self);
    if (query_take_keyword(self, "between"))
        return read_range(self, clause);
    return read_operator(self, clause) && check_operator(self, clause, at) && read_values(self, clause);
}

static oa_str without_id_mark(oa_str value)
{
    return oa_str_slice(value, oa_str_starts_with(value, QUERY_ID_MARK) ? strlen(QUERY_ID_MARK) : 0, value.len);
}

query_seed query_seed_of(const query_clause *clause)
{
    oa_str value = clause->values.items[0];
    if (!clause->is_quoted && oa_str_starts_with(value, QUERY_ID_MARK))
        return (query_seed){.session = without_id_mark(value)};
    return (query_seed){.text = value};
}

static query_predicate compare_end(const query_clause *clause, query_op op, size_t end, oa_arena *arena)
{
    return query_compare(clause->name, op, (oa_str_list){.items = &clause->values.items[end], .count = 1}, arena);
}

/* Some fields have a kind of predicate to themselves, which takes one value. */
static query_predicate leaf_of(const query_clause *clause, oa_str value, oa_arena *arena)
{
    if (clause->name.field->match == QUERY_MATCH_WORDS)
        return query_has_words(query_term_of(value), arena);
    if (clause->name.field->match == QUERY_MATCH_MEANING)
        return (query_predicate){.which = QUERY_IS(SEMANTIC), .semantic = {.text = value}};
    return (query_predicate){.which = QUERY_IS(LINEAGE), .lineage = {.seed_session_id = without_id_mark(value)}};
}

static query_predicate affirmed(const query_clause *clause, oa_arena *arena)
{
    const query_field *field = clause->name.field;
    query_predicate_list parts = {0};
    if (clause->is_range) {
        OA_APPEND(arena, &parts, compare_end(clause, QUERY_OP(GT_EQ), 0, arena));
        OA_APPEND(arena, &parts, compare_end(clause, QUERY_OP(LT_EQ), 1, arena));
        return query_join(QUERY_AND, parts);
    }
    bool has_own_kind = (field->match == QUERY_MATCH_WORDS && oa_str_is(clause->name.spelling, field->name)) ||
                        (field->match == QUERY_MATCH_MEANING && query_seed_of(clause).text.ptr) ||
                        field == query_field_named(&query_sessions, OA_STR("lineage"));
    if (!has_own_kind)
        return query_compare(clause->name, clause->op, clause->values, arena);
    for (size_t i = 0; i < clause->values.count; i++)
        OA_APPEND(arena, &parts, leaf_of(clause, clause->values.items[i], arena));
    return query_join(QUERY_OR, parts);
}

/* A unit may lack a number, and `exit_code != 0` is not true of a call that has none. */
static query_predicate differing(const query_clause *clause, oa_arena *arena)
{
    query_predicate_list each = {0};
    for (size_t i = 0; i < clause->values.count; i++) {
        query_predicate_list sides = {0};
        OA_APPEND(arena, &sides, compare_end(clause, QUERY_OP(LT), i, arena));
        OA_APPEND(arena, &sides, compare_end(clause, QUERY_OP(GT), i, arena));
        OA_APPEND(arena, &each, query_join(QUERY_OR, sides));
    }
    return query_join(QUERY_AND, each);
}

query_predicate query_predicate_of(const query_clause *clause, oa_arena *arena)
{
    if (clause->is_unequal && clause->name.source->unit && clause->name.field->match == QUERY_MATCH_NUMBER)
        return differing(clause, arena);
    query_predicate predicate = affirmed(clause, arena);
    return clause->is_negated ? query_not(predicate, arena) : predicate;
}
