/* Short names for the contract's tree, the ways to build it, and what a pipeline holds beyond it. */
#ifndef ENGINE_ARCHIVE_QUERY_TREE_H
#define ENGINE_ARCHIVE_QUERY_TREE_H

#include "engine/archive/query/vocabulary.h"

typedef search_query_bool_predicate_ast_children_item_list query_predicate_list;
typedef search_query_lowering_plan_ast_pipeline_stages_item query_stage;
typedef search_query_lowering_plan_ast_pipeline_stages_item_list query_stage_list;

#define QUERY_IS(kind) SEARCH_QUERY_BOOL_PREDICATE_AST_CHILDREN_ITEM_IS_##kind
#define QUERY_IS_JUNCTION QUERY_IS(QUERY_BOOL_PREDICATE_AST)
#define QUERY_AND SEARCH_QUERY_BOOL_PREDICATE_AST_KIND_AND
#define QUERY_OR SEARCH_QUERY_BOOL_PREDICATE_AST_KIND_OR
#define QUERY_LINK(kind) SEARCH_QUERY_SEQUENCE_CONSTRAINT_AST_KIND_##kind
#define QUERY_STAGE(kind) SEARCH_QUERY_LOWERING_PLAN_AST_PIPELINE_STAGES_ITEM_IS_##kind
#define QUERY_SORT(field) SEARCH_QUERY_UNIT_SORT_SPEC_AST_FIELD_##field
#define QUERY_DESCENDING SEARCH_QUERY_UNIT_SORT_SPEC_AST_DIRECTION_DESC
#define QUERY_ENTRY(form) SEARCH_QUERY_EXPRESSION_AST_NODE_AST_ENTRY_##form

/* Marks a value of `near` or `lineage` as a session's id. */
#define QUERY_ID_MARK "id:"

/* A field, as an expression names it. */
typedef struct query_name {
    const query_source *source; /* whose field it is */
    const query_field *field;
    oa_str spelling; /* such as session.repo */
} query_name;

typedef struct query_metric {
    oa_str name;              /* such as avg_word_count */
    oa_str function;          /* count, sum, avg, min, max or pNN */
    int64_t percentile;       /* NN, or 0 */
    const query_field *field; /* NULL for count */
} query_metric;

typedef struct query_pipeline {
    const query_source *source;
    search_query_unit_source_ast ast;
    struct {
        OA_LIST_OF(query_name);
    } groups;
    struct {
        OA_LIST_OF(query_metric);
    } metrics;
} query_pipeline;

query_predicate query_compare(query_name name, query_op op, oa_str_list values, oa_arena *arena);
query_predicate query_not(query_predicate child, oa_arena *arena);
query_predicate query_exists(const query_source *source, query_predicate child, oa_arena *arena);
query_predicate query_has_words(query_term term, oa_arena *arena);

/* A lone child stands for itself. */
query_predicate query_join(search_query_bool_predicate_ast_kind kind, query_predicate_list children);

/* Makes the query's sessions satisfy this as well. */
void query_narrow(query *self, query_predicate condition, oa_arena *arena);

/* The term in the text of a full-text predicate, where a last star marks a prefix. */
query_term query_term_of(oa_str text);

/* The field that a comparison names. */
const query_field *query_field_of(const search_query_field_predicate_ast *comparison);

/* The order that a pipeline asks for. Otherwise rows are oldest first, and groups largest first. */
search_query_unit_sort_spec_ast query_sort_of(const query_pipeline *units);

/* Makes the absent members of a generated struct null or an empty list, so that a reader finds every key. */
void query_fill_gaps(const oa_type *type, void *object, oa_arena *arena);

/* Fills the error, and is false. `field` may be absent. */
#define query_fail(error, ...) (query_error_set((error), __VA_ARGS__), false)
OA_PRINTF(4, 5) void query_error_set(query_error *error, query_fault fault, oa_str field, const char *format, ...);

/* The two arguments of a "%.*s" for as much of a user's text as an error quotes. */
#define QUERY_QUOTED(text) OA_STR_ARG(oa_utf8_truncate(text, 60))

#endif
