/* Tells the forms of an expression apart. */
#include "engine/archive/query/reader.h"

static bool read_piped_units(query_reader *self, query *out)
{
    size_t at = query_skip(self);
    oa_str name = query_take_name(self);
    const query_source *source = query_source_named(name);
    if (source)
        return query_read_units(self, source, out);
    return query_refuse(self, at, "sessions go to a source, as in `| runs | count`, and `%.*s` is none: %s",
                        QUERY_QUOTED(name),
                        query_suggest(name, query_source_names(true, self->arena), self->arena).ptr);
}

static bool read_sessions(query_reader *self, query *out)
{
    query_predicate predicate;
    if (!query_read_predicate(self, &query_sessions, &predicate))
        return false;
    query_narrow(out, predicate, self->arena);
    out->ast = (search_query_expression_ast_node_ast){.entry = QUERY_ENTRY(BOOLEAN), .predicate = out->sessions};
    if (query_take(self, "|"))
        return read_piped_units(self, out);
    return query_at_end(self) || query_expected(self, "AND, OR or `|`");
}

/* `sessions where` may be left out, so what has an operator is Boolean if all of it can be read that way. */
static bool read_unmarked(query_reader *self, query *out)
{
    query_reader again = *self;
    query as_boolean = *out;
    query_error boolean_error;
    again.error = &boolean_error;

    query_likeness likeness = QUERY_NOT_BOOLEAN;
    bool is_compact = query_read_compact(self, out, &likeness);
    if (likeness != QUERY_NOT_BOOLEAN && read_sessions(&again, &as_boolean)) {
        *out = as_boolean;
        return true;
    }
    if (likeness == QUERY_ONLY_BOOLEAN)
        *self->error = boolean_error;
    return is_compact;
}

static const char *const reference_kinds[] = {"query:", "query-run:", "result:", "result-set:", "cohort:", NULL};

static bool at_reference(query_reader self)
{
    if (!query_take_keyword(&self, "from"))
        return false;
    for (const char *const *kind = reference_kinds; *kind; kind++)
        if (query_take(&self, *kind))
            return true;
    return false;
}

static bool read_reference(query_reader *self, query *out)
{
    search_reference_query_pipeline_ast *pipeline = OA_NEW(self->arena, search_reference_query_pipeline_ast);
    query_take_keyword(self, "from");
    oa_str rest = pipeline->source.reference = query_take_bare(self);
    oa_str_split(&rest, ':', &pipeline->source.reference_kind);
    pipeline->source.evaluation_mode = SEARCH_REF_OPERAND_AST_EVALUATION_MODE_RESOLVER_DEFINED;
    out->ast.entry = QUERY_ENTRY(REFERENCE_PIPELINE);
    out->ast.reference_pipeline = pipeline;
    if (query_at_end(self))
        return true;
    if (!query_read_symbol(self, "|"))
        return false;
    rest = oa_str_slice(self->text, self->at, self->text.len);
    for (oa_str stage; oa_str_split(&rest, '|', &stage);)
        OA_APPEND(self->arena, &pipeline->stages, oa_str_trim(stage));
    return true;
}

/* What follows a source's name is `where` or a bar. */
static bool at_source_end(query_reader self)
{
    return query_take_keyword(&self, "where") || query_take(&self, "|");
}

/* `mesages where role:user` is a slip, and `places where it fails` a search. */
static bool at_misspelt_source(query_reader self)
{
    return query_take_keyword(&self, "where") && (query_at_clause(self, &query_sessions) || query_at_boolean(self));
}

static bool read_expression(query_reader *self, query *out)
{
    query_reader ahead = *self;
    if (query_take(&ahead, "{") && (query_at_quote(&ahead) || query_take(&ahead, "}")))
        return query_read_json(self, out);
    if (at_reference(*self))
        return read_reference(self, out);

    ahead = *self;
    size_t at = query_skip(&ahead);
    oa_str name = query_take_name(&ahead);
    const query_source *source = query_source_named(name);
    if (source && at_source_end(ahead))
        return query_read_units(&ahead, source, out);
    bool is_sessions = oa_str_is_nocase(name, "sessions") || oa_str_is_nocase(name, "session");
    if (is_sessions && query_take_keyword(&ahead, "where"))
        return read_sessions(&ahead, out);
    if (name.len == 0 || !at_misspelt_source(ahead))
        return read_unmarked(self, out);
    oa_str_list known = query_source_names(true, self->arena);
    OA_APPEND(self->arena, &known, OA_STR("sessions"));
    return query_refuse(self, at, "`%.*s` is no source: %s", QUERY_QUOTED(name),
                        query_suggest(name, known, self->arena).ptr);
}

bool query_parse_any(oa_str text, oa_arena *arena, query *out, query_error *error)
{
    if (text.len > QUERY_MAX_BYTES)
        return query_fail(error, QUERY_FAULT_SYNTAX, (oa_str){0}, "a query may have at most %d bytes, and this has %zu",
                          QUERY_MAX_BYTES, text.len);
    if (!oa_utf8_is_valid(text) || oa_str_has_nul(text))
        return query_fail(error, QUERY_FAULT_SYNTAX, (oa_str){0}, "a query must be UTF-8 text, with no NUL");
    *out = (query){.text = text.ptr ? oa_str_copy(arena, text) : OA_STR("")};
    query_reader reader = {.text = out->text, .arena = arena, .error = error};
    return read_expression(&reader, out);
}

bool query_parse(oa_str text, oa_arena *arena, query *out, query_error *error)
{
    return query_parse_any(text, arena, out, error) &&
           (!out->ast.reference_pipeline ||
            query_fail(error, QUERY_FAULT_VALUE, OA_STR("from"),
                       "the archive keeps no results for `from` to start at: send the expression itself"));
}
