/* The compact form: words, phrases and fields with spaces between them, all of which must hold. */
#include "engine/archive/query/reader.h"

#define CLAUSE_KIND(kind) SEARCH_QUERY_EXPRESSION_CLAUSE_AST_KIND_##kind

typedef search_query_expression_clause_ast clause_ast;

static oa_opt_int number_in(oa_str text)
{
    oa_opt_int number = {0};
    number.set = oa_str_to_int(text, &number.value);
    return number;
}

static oa_str alternatives_of(oa_str_list values, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < values.count; i++)
        oa_buf_printf(&text, "%c%.*s", i == 0 ? '(' : '|', OA_STR_ARG(values.items[i]));
    oa_buf_putc(&text, ')');
    return values.count == 1 ? values.items[0] : oa_buf_str(&text);
}

static clause_ast ast_of(const query_clause *clause, oa_arena *arena)
{
    const query_field *field = clause->name.field;
    const oa_str *values = clause->values.items;
    clause_ast ast = {.field = clause->name.spelling, .negated = oa_some_bool(clause->is_negated)};
    bool is_number = field->match == QUERY_MATCH_NUMBER;
    if (clause->is_range && is_number) {
        ast.kind = CLAUSE_KIND(COUNT_RANGE);
        ast.min_number = number_in(values[0]);
        ast.max_number = number_in(values[1]);
    } else if (clause->is_range) {
        ast.kind = CLAUSE_KIND(DATE_RANGE);
        ast.min_value = values[0];
        ast.max_value = values[1];
    } else if (is_number && clause->values.count == 1) {
        ast.kind = CLAUSE_KIND(COUNT);
        ast.op = (search_query_expression_clause_ast_op)clause->op;
        ast.number = number_in(values[0]);
    } else if (field->match == QUERY_MATCH_TIME && !field->op) {
        ast.kind = CLAUSE_KIND(DATE);
        ast.op = (search_query_expression_clause_ast_op)clause->op;
        ast.value = values[0];
    } else {
        ast.kind = CLAUSE_KIND(FIELD);
        ast.value = alternatives_of(clause->values, arena);
        ast.quoted = oa_some_bool(clause->is_quoted);
    }
    return ast;
}

/* `lane`, `near` and `semantic` say how to rank, so each can be said once and cannot be denied. */
static bool set_ranking(query_reader *self, const query_clause *clause, size_t at, query *out)
{
    bool is_lane = clause->name.field->match == QUERY_MATCH_LANE;
    if (clause->is_negated)
        return query_refuse(self, at, "`%s` says how to rank, and cannot be negated", clause->name.spelling.ptr);
    if (is_lane ? out->lane.ptr != NULL : out->near.text.ptr || out->near.session.ptr)
        return query_refuse(self, at, "a search can have only one `%s`", is_lane ? "lane" : "near");
    if (is_lane)
        out->lane = clause->values.items[0];
    else
        out->near = query_seed_of(clause);
    return true;
}

static bool read_field(query_reader *self, bool is_negated, query *out, query_likeness *likeness)
{
    size_t at = query_skip(self);
    query_clause clause;
    if (!query_read_clause(self, &query_sessions, &clause))
        return false;
    if (!query_at_gap(self)) {
        *likeness = query_at_boolean(*self) ? QUERY_ONLY_BOOLEAN : QUERY_MAYBE_BOOLEAN;
        return query_expected(self, "a space (several values go in parentheses, as in `field:(a|b)`)");
    }
    clause.is_negated ^= is_negated;
    OA_APPEND(self->arena, &out->ast.clauses, ast_of(&clause, self->arena));

    query_match match = clause.name.field->match;
    if (match == QUERY_MATCH_LANE || match == QUERY_MATCH_MEANING)
        return set_ranking(self, &clause, at, out);
    if (match == QUERY_MATCH_WORDS && clause.values.count == 1) {
        query_term term = query_term_of(clause.values.items[0]);
        term.phrase = clause.is_quoted;
        term.negated = clause.is_negated;
        OA_APPEND(self->arena, &out->terms, term);
    } else {
        query_narrow(out, query_predicate_of(&clause, self->arena), self->arena);
    }
    return true;
}

static void add_term(query *out, query_term term, oa_arena *arena)
{
    clause_ast ast = {
        .kind = CLAUSE_KIND(TEXT),
        .value = oa_str_format(arena, "%.*s%s", OA_STR_ARG(term.text), term.prefix ? "*" : ""),
        .negated = oa_some_bool(term.negated),
        .quoted = oa_some_bool(term.phrase),
    };
    OA_APPEND(arena, &out->ast.clauses, ast);
    OA_APPEND(arena, &out->terms, term);
}

/* Punctuation is not indexed, so the `=` of `a = b` counts no more than that of `a=b`. */
static bool read_text(query_reader *self, bool is_negated, query *out)
{
    query_term term;
    if (!query_take_factor(self, &term) && !query_read_term(self, query_take_word, &term))
        return false;
    term.negated = is_negated;
    if (query_has_letters(term.text))
        add_term(out, term, self->arena);
    return true;
}

/* In capitals it is an operator. Otherwise it is one only beside a field, so that `cats and dogs` is three words. */
static bool take_operator(query_reader *self, const char *capitals, bool follows_field, query_likeness *likeness)
{
    query_reader ahead = *self;
    size_t at = query_skip(&ahead);
    if (!query_take_keyword(&ahead, capitals))
        return false;
    *likeness = QUERY_MAYBE_BOOLEAN;
    if (!oa_str_is(oa_str_slice(self->text, at, ahead.at), capitals) && !follows_field &&
        !query_at_clause(ahead, &query_sessions))
        return false;
    *self = ahead;
    return true;
}

static bool read_item(query_reader *self, query *out, query_likeness *likeness)
{
    size_t count = out->ast.clauses.count;
    bool follows_field = count > 0 && out->ast.clauses.items[count - 1].kind != CLAUSE_KIND(TEXT);
    if (count > 0 && take_operator(self, "AND", follows_field, likeness))
        follows_field = false;
    query_term alternatives;
    if (query_take_alternatives(self, &alternatives)) {
        add_term(out, alternatives, self->arena);
        return true;
    }
    bool is_negated = take_operator(self, "NOT", false, likeness);
    if (query_at_end(self))
        return query_expected(self, "a word or a field");
    size_t at = self->at;
    if (take_operator(self, "OR", follows_field, likeness) || take_operator(self, "AND", false, likeness) ||
        query_at_boolean(*self)) {
        *likeness = QUERY_ONLY_BOOLEAN;
        return query_refuse(self, at, "this belongs in a Boolean expression");
    }
    is_negated ^= query_take_minus(self);
    if (query_at_clause(*self, &query_sessions))
        return read_field(self, is_negated, out, likeness);
    return read_text(self, is_negated, out);
}

/* With nothing to find there is nothing to rank, and what is to be left out filters the sessions. */
static bool settle_negations(query_reader *self, size_t start, query *out)
{
    for (size_t i = 0; i < out->terms.count; i++)
        if (!out->terms.items[i].negated)
            return true;
    for (size_t i = 0; i < out->terms.count; i++) {
        query_term term = out->terms.items[i];
        if (term.match.ptr)
            return query_refuse(self, start, "to leave out `%.*s`, give a word to find too", QUERY_QUOTED(term.text));
        query_narrow(out, query_has_words(term, self->arena), self->arena);
    }
    out->terms = (query_term_list){0};
    return true;
}

bool query_read_compact(query_reader *self, query *out, query_likeness *likeness)
{
    size_t start = query_skip(self);
    out->ast.entry = QUERY_ENTRY(COMPACT);
    while (!query_at_end(self))
        if (!read_item(self, out, likeness))
            return false;
    if (out->ast.clauses.count == 0 && start < self->text.len)
        return query_refuse(self, start, "punctuation is not indexed: look for it with `blocks where text:\"...\"`");
    return settle_negations(self, start, out);
}
