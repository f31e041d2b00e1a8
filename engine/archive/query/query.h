/*
 * The archive's query language, which docs/archive-query.md describes: an expression is parsed to the contract's tree,
 * and the tree is lowered to SQL in which every value is an argument.
 */
#ifndef ENGINE_ARCHIVE_QUERY_QUERY_H
#define ENGINE_ARCHIVE_QUERY_QUERY_H

#include "engine/journal/sql_draft.h"
#include "generated/search/search_types.h"

#define QUERY_MAX_BYTES 4096
#define QUERY_MAX_DEPTH 8
#define QUERY_MAX_VALUES 256
#define QUERY_MAX_STEPS 8
#define QUERY_DEADLINE_MS 30000

typedef enum query_fault {
    QUERY_FAULT_NONE,   /* not the query's: see the cause's kind */
    QUERY_FAULT_SYNTAX, /* or an unknown field */
    QUERY_FAULT_VALUE,
    QUERY_FAULT_CONTINUATION_INVALID,
    QUERY_FAULT_CONTINUATION_EXPIRED,
    QUERY_FAULT_CONTINUATION_STALE,
} query_fault;

typedef struct query_error {
    oa_error cause; /* whose sentence names the column too */
    query_fault fault;
    oa_str field;  /* or parameter; may be absent */
    size_t column; /* in characters from 1, or 0 */
} query_error;

typedef search_query_bool_predicate_ast_children_item query_predicate;

/* A word or phrase to find, without its quotes, minus or star. */
typedef struct query_term {
    oa_str text;
    bool phrase;
    bool prefix;
    bool negated;

    /* Of one that has FTS5's operators, such as `a OR b`, whose text is then as it was typed. Otherwise absent. */
    oa_str match;
    const struct query_term_list *phrases;
} query_term;

typedef struct query_term_list {
    OA_LIST_OF(query_term);
} query_term_list;

/* FTS5's expression for one term, negated or not; and for all of some, which is absent if there are none. */
oa_str query_term_match(const query_term *term, oa_arena *arena);
oa_str query_terms_match(query_term_list terms, oa_arena *arena);

/* The plain terms in the latter, in its order. */
query_term_list query_terms_phrases(query_term_list terms, oa_arena *arena);

/* What to be similar to: a text, or else a session. Both are absent for nothing. */
typedef struct query_seed {
    oa_str text;
    oa_str session; /* as it was typed */
} query_seed;

typedef struct query {
    oa_str text;
    search_query_expression_ast_node_ast ast;

    /* What a compact expression ranks by. query_lower_sessions() leaves these three to its caller. */
    query_term_list terms; /* none, or at least one that is not negated: lone negations are in `sessions` */
    oa_str lane;           /* auto, dialogue, actions, hybrid, semantic, or absent */
    query_seed near;

    query_predicate *sessions;    /* which sessions; NULL for all */
    bool selects_children;        /* it names root, lineage or id, so subagents and forks are not to be hidden */
    struct query_pipeline *units; /* NULL unless it asks for units, such as `messages where ...` */
} query;

/* Any form of expression. An absent or blank one selects everything. */
bool query_parse(oa_str text, oa_arena *arena, query *out, query_error *error);

/*
 * Narrows `sessions` by a route's parameter or a command's flag, unless `value` is absent or blank. The names are those
 * of queryUnits, from `origin` to `message_type`, with `provider` and `exclude_origin`.
 */
bool query_add_filter(query *self, oa_str name, oa_str value, oa_arena *arena, query_error *error);

/* An expression and its filters from one object, such as {"query": "flaky", "repo": ["app", "site"]}. */
bool query_parse_parameters(oa_json_object parameters, oa_arena *arena, query *out, query_error *error);

/* The names of the filters. */
oa_str_list query_filter_names(oa_arena *arena);

/* Gives the ids of the sessions that are nearest to `seed`, or fails with what would make that possible. */
typedef bool query_find_near(void *context, sql *db, query_seed seed, oa_arena *arena, oa_str_list *sessions,
                             oa_error *error);

typedef struct query_context {
    sql *db;                    /* a transaction on the archive, in which session ids are resolved */
    int64_t now;                /* what `7d` counts back from */
    query_find_near *find_near; /* for `near` and `semantic` inside a predicate; NULL refuses them */
    void *near_context;
} query_context;

/* Appends a condition, in parentheses, on a row of `sessions` that is named `s`. It is 1 for a NULL predicate. */
bool query_lower_sessions(const query_predicate *sessions, const query_context *context, sql_draft *out,
                          query_error *error);

/* A condition on sessions as an expression that parses back to it. NULL is empty. */
oa_str query_describe(const query_predicate *predicate, oa_arena *arena);

/* A value as an expression would spell it, in quotes if it needs them. */
oa_str query_quote(oa_str value, oa_arena *arena);

/* How an expression is parsed, and how it would be run. */
bool query_explain(oa_str text, oa_arena *arena, search_query_expression_explanation_ast *out, query_error *error);

/* A date as the language writes it: 2026-01-31, 7d, yesterday. */
bool query_parse_date(oa_str text, int64_t now, int64_t *time, oa_error *error);

#endif
