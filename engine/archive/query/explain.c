/* The plan that `explain` shows. */
#include "engine/archive/query/reader.h"

typedef search_query_expression_explanation_ast explanation;

static void add_once(oa_str_list *list, const char *name, oa_arena *arena)
{
    if (!oa_str_list_contains(*list, oa_cstr(name)))
        OA_APPEND(arena, list, oa_cstr(name));
}

static void survey(const query_predicate *predicate, explanation *out, oa_arena *arena);

static void survey_all(query_predicate_list predicates, explanation *out, oa_arena *arena)
{
    for (size_t i = 0; i < predicates.count; i++)
        survey(&predicates.items[i], out, arena);
}

static const char *leg_of(const query_predicate *leaf)
{
    query_match match = leaf->which == QUERY_IS(FIELD) ? query_field_of(&leaf->field)->match : QUERY_MATCH_NAME;
    if (leaf->which == QUERY_IS(FTS) || match == QUERY_MATCH_WORDS)
        return "fts";
    if (leaf->which == QUERY_IS(SEMANTIC) || match == QUERY_MATCH_MEANING)
        return "vector";
    return leaf->which == QUERY_IS(LINEAGE) ? "lineage" : "sql";
}

/* Notes the units that a predicate reads, and the ways in which it is answered. */
static void survey(const query_predicate *predicate, explanation *out, oa_arena *arena)
{
    if (predicate->which == QUERY_IS(NOT)) {
        survey(predicate->not_.child, out, arena);
    } else if (predicate->which == QUERY_IS_JUNCTION) {
        survey_all(predicate->query_bool_predicate_ast.children, out, arena);
    } else if (predicate->which == QUERY_IS(EXISTS)) {
        add_once(&out->selected_units, query_source_of(predicate->exists->unit)->singular, arena);
        add_once(&out->execution_legs, "exists", arena);
        survey(&predicate->exists->child, out, arena);
    } else if (predicate->which == QUERY_IS(SEQUENCE)) {
        add_once(&out->selected_units, "action", arena);
        add_once(&out->execution_legs, "sequence", arena);
        survey_all(predicate->sequence.steps, out, arena);
    } else {
        add_once(&out->execution_legs, leg_of(predicate), arena);
    }
}

#define add_step(out, arena, ...) OA_APPEND((arena), &(out)->plan_description, oa_str_format((arena), __VA_ARGS__))

static void plan_sessions(const query *parsed, explanation *out, oa_arena *arena)
{
    if (!parsed->selects_children)
        add_step(out, arena, "leave out subagents and forks");
    for (size_t i = 0; i < parsed->terms.count; i++) {
        query_term term = parsed->terms.items[i];
        add_once(&out->execution_legs, "fts", arena);
        add_step(out, arena, "keep the blocks %s %s%s", term.negated ? "without" : "with",
                 (term.match.ptr ? term.text : query_quote(term.text, arena)).ptr, term.prefix ? "*" : "");
    }
    oa_str seed = parsed->near.text.ptr ? parsed->near.text : parsed->near.session;
    if (seed.ptr) {
        add_once(&out->execution_legs, "vector", arena);
        add_step(out, arena, "rank by nearness to %s%s", parsed->near.text.ptr ? "" : "the session ",
                 query_quote(seed, arena).ptr);
    } else if (parsed->terms.count > 0) {
        add_step(out, arena, "rank in the lane %s", parsed->lane.ptr ? parsed->lane.ptr : "auto");
    } else {
        add_step(out, arena, "list the sessions, newest first");
    }
}

static void plan_units(const query_pipeline *units, explanation *out, oa_arena *arena)
{
    const search_query_unit_source_ast *ast = &units->ast;
    oa_str condition = query_describe(&ast->predicate, arena);
    survey(&ast->predicate, out, arena);
    add_step(out, arena, "read the %s%s%s", units->source->plural, condition.len > 0 ? " where " : "", condition.ptr);
    if (ast->aggregate)
        add_step(out, arena, "count them%s%.*s", ast->group_by.ptr ? " by " : "", OA_STR_ARG(ast->group_by));
    for (size_t i = 0; i < units->metrics.count; i++)
        add_step(out, arena, "compute %s", units->metrics.items[i].name.ptr);
    search_query_unit_sort_spec_ast sort = query_sort_of(units);
    add_step(out, arena, "sort by %s %s", search_query_unit_sort_spec_ast_field_name(sort.field).ptr,
             search_query_unit_sort_spec_ast_direction_name(sort.direction).ptr);
    if (ast->offset.set)
        add_step(out, arena, "skip %lld", (long long)ast->offset.value);
    if (ast->limit.set)
        add_step(out, arena, "keep the first %lld", (long long)ast->limit.value);
}

static void plan(const query *parsed, explanation *out, oa_arena *arena)
{
    add_once(&out->selected_units, parsed->units ? parsed->units->source->singular : "session", arena);
    add_once(&out->execution_legs, "sql", arena);
    if (parsed->sessions) {
        survey(parsed->sessions, out, arena);
        add_step(out, arena, "keep the sessions where %s", query_describe(parsed->sessions, arena).ptr);
    }
    if (parsed->units)
        plan_units(parsed->units, out, arena);
    else
        plan_sessions(parsed, out, arena);
}

bool query_explain(oa_str text, oa_arena *arena, explanation *out, query_error *error)
{
    query *parsed = OA_NEW(arena, query);
    if (!query_parse_any(text, arena, parsed, error))
        return false;
    search_query_unit_source_ast *units = parsed->ast.unit_source;
    *out = (explanation){
        .source_text = parsed->text,
        .clauses = parsed->ast.clauses,
        .predicate = units ? &units->predicate : parsed->sessions,
        .ast = &parsed->ast,
        .lowerer = search_query_expression_ast_node_ast_entry_name(parsed->ast.entry),
        .lowering_plan = OA_NEW(arena, search_query_lowering_plan_ast),
    };
    if (parsed->ast.reference_pipeline)
        add_once(&out->unsupported_nodes, "ref_operand", arena);
    else
        plan(parsed, out, arena);
    *out->lowering_plan = (search_query_lowering_plan_ast){
        .lowerer = out->lowerer,
        .selected_units = out->selected_units,
        .execution_legs = out->execution_legs,
        .plan_description = out->plan_description,
        .pipeline = units ? &units->pipeline : NULL,
        .pipeline_stages = units ? units->pipeline_stages : (query_stage_list){0},
    };
    query_fill_gaps(&search_query_expression_explanation_ast_descriptor, out, arena);
    return true;
}
