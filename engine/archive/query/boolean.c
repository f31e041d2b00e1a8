/*
 * predicate = all {OR all}
 * all       = factor {AND factor}
 * factor    = NOT factor | "(" predicate ")" | "~" term | exists UNIT "(" predicate ")"
 *           | seq "(" predicate {arrow predicate} ")" | clause
 */
#include "engine/archive/query/reader.h"
#include "engine/base/timestamp.h"

typedef bool part_reader(query_reader *self, const query_source *source, query_predicate *out);

static part_reader read_factor;

static bool read_deeper(query_reader *self, part_reader *read, const query_source *source, query_predicate *out)
{
    if (self->depth == QUERY_MAX_DEPTH)
        return query_refuse(self, query_skip(self), "a query may nest at most %d deep", QUERY_MAX_DEPTH);
    self->depth++;
    bool succeeded = read(self, source, out);
    self->depth--;
    return succeeded;
}

static bool read_closing(query_reader *self)
{
    return query_take(self, ")") || query_expected(self, self->in_sequence ? "`->`, AND, OR or `)`" : "AND, OR or `)`");
}

static bool read_words(query_reader *self, const query_source *source, size_t at, query_predicate *out)
{
    if (!source->has_words)
        return query_refuse(self, at, "%s are not in the full-text index: use `text:`", source->plural);
    query_term term;
    if (!query_read_term(self, query_take_bare, &term))
        return false;
    *out = query_has_words(term, self->arena);
    return query_has_letters(term.text) || query_refuse(self, at, "`~` needs a word or a \"phrase\"");
}

static bool read_exists(query_reader *self, query_predicate *out)
{
    size_t at = query_skip(self);
    oa_str name = query_take_name(self);
    const query_source *source = query_source_named(name);
    if (!source)
        return query_refuse(self, at, "`exists` takes a unit, not `%.*s`: %s", QUERY_QUOTED(name),
                            query_suggest(name, query_source_names(false, self->arena), self->arena).ptr);
    query_predicate child;
    if (!query_read_symbol(self, "(") || !read_deeper(self, query_read_predicate, source, &child))
        return false;
    *out = query_exists(source, child, self->arena);
    return read_closing(self);
}

/* What may follow an arrow: [next] or [within:5m]. */
static bool read_link(query_reader *self, search_query_sequence_constraint_ast *link)
{
    link->kind = QUERY_LINK(ORDERED);
    if (!query_take(self, "["))
        return true;
    query_reader start = *self;
    oa_str kind = query_take_name(self);
    if (oa_str_is_nocase(kind, "next")) {
        link->kind = QUERY_LINK(NEXT);
        return query_read_symbol(self, "]");
    }
    if (!oa_str_is_nocase(kind, "within") || !query_take(self, ":"))
        return query_expected(&start, "`next` or `within:5m`");

    size_t at = query_skip(self);
    oa_str rest = oa_str_slice(self->text, at, self->text.len), span;
    oa_str_split(&rest, ']', &span);
    self->at += span.len;
    oa_error cause;
    *link = (search_query_sequence_constraint_ast){.kind = QUERY_LINK(WITHIN), .within_ms.set = true};
    if (duration_parse(span, &link->within_ms.value, &cause))
        return query_read_symbol(self, "]");
    query_error_set(self->error, QUERY_FAULT_VALUE, OA_STR("within"), "%s", cause.message);
    return query_blame(self, at);
}

static bool read_steps(query_reader *self, search_query_sequence_predicate_ast *sequence)
{
    const query_source *actions = query_source_of(QUERY_UNIT(ACTION));
    while (read_deeper(self, query_read_predicate, actions, OA_PUSH(self->arena, &sequence->steps))) {
        size_t at = query_skip(self);
        if (!query_take(self, "->"))
            return sequence->steps.count > 1 ? read_closing(self) : query_expected(self, "`->` and a second step");
        if (sequence->steps.count == QUERY_MAX_STEPS)
            return query_refuse(self, at, "a sequence may have at most %d steps", QUERY_MAX_STEPS);
        if (!read_link(self, OA_PUSH(self->arena, &sequence->constraints)))
            return false;
    }
    return false;
}

static bool read_sequence(query_reader *self, query_predicate *out)
{
    *out = (query_predicate){.which = QUERY_IS(SEQUENCE)};
    self->in_sequence = true;
    bool succeeded = query_read_symbol(self, "(") && read_steps(self, &out->sequence);
    self->in_sequence = false;
    return succeeded;
}

static bool read_of_units(query_reader *self, bool (*read)(query_reader *, query_predicate *), size_t at,
                          query_predicate *out)
{
    if (self->in_units)
        return query_refuse(self, at, "`exists` and `seq` speak of the whole session: put this beside the other");
    self->in_units = true;
    bool succeeded = read(self, out);
    self->in_units = false;
    return succeeded;
}

static bool refuse_word(query_reader *self, const query_source *source)
{
    query_reader ahead = *self;
    size_t at = query_skip(&ahead);
    oa_str word = query_take_bare(&ahead);
    if (query_at_quote(self))
        return query_refuse(self, at, "put `%s` before a phrase here", source->unit ? "text:" : "~");
    if (!query_has_letters(word) || oa_str_is_nocase(word, "and") || oa_str_is_nocase(word, "or"))
        return query_expected(self, "a condition such as `field:value`");
    return query_refuse(self, at, "`%.*s` is no condition: to look for it, write `%s%.*s`", QUERY_QUOTED(word),
                        source->unit ? "text:" : "~", QUERY_QUOTED(word));
}

static bool read_comparison(query_reader *self, const query_source *source, query_predicate *out)
{
    size_t at = query_skip(self);
    if (!query_at_clause(*self, source))
        return refuse_word(self, source);
    query_clause clause;
    if (!query_read_clause(self, source, &clause))
        return false;
    if (clause.name.field->match == QUERY_MATCH_LANE)
        return query_refuse(self, at, "`lane` ranks the words of a plain search, and is no condition");
    *out = query_predicate_of(&clause, self->arena);
    return true;
}

static bool read_factor(query_reader *self, const query_source *source, query_predicate *out)
{
    size_t at = query_skip(self);
    if (query_take_keyword(self, "not") || query_take(self, "-")) {
        query_predicate child;
        if (!read_deeper(self, read_factor, source, &child))
            return false;
        *out = query_not(child, self->arena);
        return true;
    }
    if (query_take(self, "("))
        return read_deeper(self, query_read_predicate, source, out) && read_closing(self);
    if (query_take(self, "~"))
        return read_words(self, source, at, out);
    if (query_take_keyword(self, "exists"))
        return read_of_units(self, read_exists, at, out);
    if (query_take_keyword(self, "seq"))
        return read_of_units(self, read_sequence, at, out);
    return read_comparison(self, source, out);
}

static bool read_joined(query_reader *self, search_query_bool_predicate_ast_kind kind, part_reader *read,
                        const query_source *source, query_predicate *out)
{
    query_predicate_list parts = {0};
    do {
        if (!read(self, source, OA_PUSH(self->arena, &parts)))
            return false;
    } while (query_take_keyword(self, search_query_bool_predicate_ast_kind_name(kind).ptr));
    *out = query_join(kind, parts);
    return true;
}

static bool read_all(query_reader *self, const query_source *source, query_predicate *out)
{
    return read_joined(self, QUERY_AND, read_factor, source, out);
}

bool query_read_predicate(query_reader *self, const query_source *source, query_predicate *out)
{
    return read_joined(self, QUERY_OR, read_all, source, out);
}

static bool at_piped(query_reader self)
{
    oa_str name = query_take_name(&self);
    if (oa_str_is_nocase(name, "limit") || oa_str_is_nocase(name, "offset"))
        return query_at_digit(&self);
    return query_source_named(name) || oa_str_is_nocase(name, "count") || oa_str_is_nocase(name, "agg") ||
           query_take_keyword(&self, "by");
}

/* Moves past what may stand before a condition, and says whether a parenthesis is among it. */
static bool take_openings(query_reader *self, bool is_opened)
{
    for (;;) {
        if (query_take(self, "("))
            is_opened = true;
        else if (!query_take(self, "-") && !(is_opened && query_take_keyword(self, "not")))
            return is_opened;
    }
}

/* ~/src, (timeout), seq(1, 10), exists(path) and `ls | grep` are words. */
bool query_at_boolean(query_reader self)
{
    if (query_take(&self, "|"))
        return at_piped(self);
    bool is_opened = take_openings(&self, false);
    if (query_take(&self, "~"))
        return !query_at_gap(&self) && !query_take(&self, "/");
    if (is_opened && query_at_clause(self, &query_sessions))
        return true;
    if (query_take_keyword(&self, "exists"))
        return query_take_name(&self).len > 0 && query_take(&self, "(");
    if (!query_take_keyword(&self, "seq") || !query_take(&self, "("))
        return false;
    take_openings(&self, true);
    return query_take(&self, "~") || query_at_clause(self, query_source_of(QUERY_UNIT(ACTION)));
}
