#include "engine/archive/query/lower.h"

#include "engine/archive/query/columns.h"
#include "engine/archive/read/names.h"

typedef struct lowering {
    const query_context *context;
    sql_draft *out;
    oa_arena *arena;
    query_error *error;
} lowering;

#define add(self, ...) sql_draft_add((self)->out, __VA_ARGS__)

static bool lower(lowering *self, const query_source *source, const query_predicate *predicate);

static void add_words(lowering *self, const query_source *source, oa_str text)
{
    query_term term = query_term_of(text);
    add(self, source->has_words, archive_match_operand(term.text, term.prefix, self->arena));
}

/* One that is not archived is 0, which matches nothing. One that is ambiguous fails the transaction. */
static int64_t session_named(lowering *self, oa_str typed)
{
    session_name name;
    return names_look_up_session(self->context->db, typed, self->arena, &name) ? name.id : 0;
}

static bool add_near(lowering *self, query_seed seed)
{
    const query_context *context = self->context;
    oa_str_list sessions = {0};
    *self->error = (query_error){0};
    if (!context->find_near) {
        *self->error = (query_error){.fault = QUERY_FAULT_VALUE, .field = OA_STR("near")};
        return oa_fail(&self->error->cause, OA_ERROR_UNAVAILABLE,
                       "`near` and `semantic` need a running Host that has an embedding model: "
                       "start `conifer serve`, or look for words with `~`");
    }
    if (!context->find_near(context->near_context, context->db, seed, self->arena, &sessions, &self->error->cause))
        return false;
    add(self, "s.public_id IN (");
    for (size_t i = 0; i < sessions.count; i++)
        add(self, i > 0 ? ", ?" : "?", sessions.items[i]);
    add(self, ")");
    return true;
}

/* With one kind of slash, and one at the end, a folder is the start of all that is in it. A star ends any start. */
static void add_folder(lowering *self, const char *column, oa_str folder)
{
    add(self, "instr(replace(");
    add(self, column);
    add(self, ", '\\', '/') || '/', ");
    if (oa_str_ends_with(folder, "*"))
        add(self, "replace(?, '\\', '/')) = 1", oa_str_slice(folder, 0, folder.len - 1));
    else
        add(self, "rtrim(replace(?, '\\', '/'), '/') || '/') = 1", folder);
}

static int64_t number_of(lowering *self, const query_field *field, oa_str value)
{
    int64_t number = 0;
    oa_error checked; /* when it was parsed */
    if (field->match == QUERY_MATCH_SESSION)
        return session_named(self, value);
    if (field->match == QUERY_MATCH_FLAG)
        return oa_str_is(value, "true");
    if (field->match == QUERY_MATCH_TIME)
        query_parse_date(value, self->context->now, &number, &checked);
    else
        oa_str_to_int(value, &number);
    return number;
}

/* Without the plus SQLite may index the column across the archive, and walk all of its matches for each session. */
static void add_column(lowering *self, const query_field *field)
{
    add(self, field->match == QUERY_MATCH_SESSION ? "" : "+");
    add(self, field->column);
}

static bool add_test(lowering *self, const query_field *field, query_op op, oa_str value)
{
    switch (field->match) {
    case QUERY_MATCH_MEANING:
        return add_near(self, (query_seed){.session = oa_str_slice(value, strlen(QUERY_ID_MARK), value.len)});
    case QUERY_MATCH_WORDS:
        add_words(self, &query_sessions, value);
        return true;
    case QUERY_MATCH_FOLDER:
        add_folder(self, field->column, value);
        return true;
    case QUERY_MATCH_TEXT:
    case QUERY_MATCH_REFERENCE:
        add(self, "contains(");
        add(self, field->column);
        add(self, ", ?)", value);
        return true;
    case QUERY_MATCH_NAME:
        add_column(self, field);
        add(self, " = ? COLLATE NOCASE", value);
        return true;
    default:
        add_column(self, field);
        add(self, search_query_field_predicate_ast_op_name(op).ptr);
        add(self, "?", number_of(self, field, value));
        return true;
    }
}

static bool lower_comparison(lowering *self, const search_query_field_predicate_ast *comparison)
{
    const query_field *field = query_field_of(comparison);
    if (field->among) {
        add(self, "EXISTS (SELECT 1 ");
        add(self, field->among);
        add(self, " AND ");
    }
    for (size_t i = 0; i < comparison->values.count; i++) {
        add(self, i > 0 ? " OR " : "(");
        if (!add_test(self, field, comparison->op, comparison->values.items[i]))
            return false;
    }
    add(self, field->among ? "))" : ")");
    return true;
}

/* SQLite's parser has a short stack, so an AND, which binds tighter, gets no parentheses of its own. */
static bool lower_junction(lowering *self, const query_source *source, const search_query_bool_predicate_ast *junction)
{
    bool is_or = junction->kind == QUERY_OR;
    add(self, is_or ? "(" : junction->children.count == 0 ? "1" : "");
    for (size_t i = 0; i < junction->children.count; i++) {
        add(self, i == 0 ? "" : is_or ? " OR " : " AND ");
        if (!lower(self, source, &junction->children.items[i]))
            return false;
    }
    add(self, is_or ? ")" : "");
    return true;
}

/* What is unknown does not match, so its negation does. */
static bool lower_not(lowering *self, const query_source *source, const query_predicate *child)
{
    add(self, "(");
    bool lowered = lower(self, source, child);
    add(self, ") IS NOT TRUE");
    return lowered;
}

static bool add_rows(lowering *self, const query_source *source, const query_predicate *predicate)
{
    add(self, source->from);
    add(self, " WHERE ");
    add(self, source->where);
    add(self, " AND ");
    return lower(self, source, predicate);
}

static bool lower_exists(lowering *self, const search_query_exists_predicate_ast *exists)
{
    const query_source *source = query_source_of(exists->unit);
    add(self, source->has_own_session ? "s.id IN (SELECT s.id FROM " : "EXISTS (SELECT 1 FROM ");
    bool lowered = add_rows(self, source, &exists->child);
    add(self, ")");
    return lowered;
}

/* Whether the steps before this one were matched, by `p.hit` of the actions before. */
static void add_link(lowering *self, const search_query_sequence_constraint_ast *link)
{
    if (link->kind == QUERY_LINK(WITHIN))
        add(self, "a.time - max(iif(p.hit, a.time, NULL)) OVER earlier <= ? AND ", link->within_ms);
    else
        add(self, link->kind == QUERY_LINK(NEXT) ? "lag(p.hit) OVER earlier AND " : "max(p.hit) OVER earlier AND ");
}

/* One pass over the session's actions for each step marks those at which the sequence so far can end. */
static bool lower_sequence(lowering *self, const search_query_sequence_predicate_ast *sequence)
{
    add(self, "EXISTS (WITH step0 AS (SELECT id FROM actions WHERE " IN_SESSION("id") ")");
    for (size_t i = 0; i < sequence->steps.count; i++) {
        add(self, oa_str_format(self->arena, ", step%zu (id, hit) AS (SELECT a.id, ", i + 1).ptr);
        if (i > 0)
            add_link(self, &sequence->constraints.items[i - 1]);
        if (!lower(self, query_source_of(QUERY_UNIT(ACTION)), &sequence->steps.items[i]))
            return false;
        add(self, oa_str_format(self->arena, " FROM step%zu p CROSS JOIN actions a ON a.id = p.id", i).ptr);
        add(self, " WINDOW earlier AS (ORDER BY a.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))");
    }
    add(self, oa_str_format(self->arena, " SELECT 1 FROM step%zu WHERE hit)", sequence->steps.count).ptr);
    return true;
}

static bool lower(lowering *self, const query_source *source, const query_predicate *predicate)
{
    switch (predicate->which) {
    case QUERY_IS(FIELD):
        return lower_comparison(self, &predicate->field);
    case QUERY_IS(NOT):
        return lower_not(self, source, predicate->not_.child);
    case QUERY_IS(EXISTS):
        return lower_exists(self, predicate->exists);
    case QUERY_IS(SEQUENCE):
        return lower_sequence(self, &predicate->sequence);
    case QUERY_IS(SEMANTIC):
        return add_near(self, (query_seed){.text = predicate->semantic.text});
    case QUERY_IS(FTS):
        add_words(self, source, predicate->fts.text);
        return true;
    case QUERY_IS(LINEAGE):
        add(self, "s.root = (SELECT r.root FROM sessions r WHERE r.id = ?)",
            session_named(self, predicate->lineage.seed_session_id));
        return true;
    default:
        return lower_junction(self, source, &predicate->query_bool_predicate_ast);
    }
}

bool query_lower_sessions(const query_predicate *sessions, const query_context *context, sql_draft *out,
                          query_error *error)
{
    lowering self = {.context = context, .out = out, .arena = out->text.arena, .error = error};
    add(&self, sessions ? "(" : "(1");
    bool lowered = !sessions || lower(&self, &query_sessions, sessions);
    add(&self, ")");
    return lowered;
}

/* Sessions are the outer loop, so that a filter on them spares their rows. */
bool query_lower_units(const query *self, const query_context *context, sql_draft *out, query_error *error)
{
    lowering units = {.context = context, .out = out, .arena = out->text.arena, .error = error};
    const query_source *source = self->units->source;
    add(&units, source->has_own_session ? " FROM " : " FROM sessions s CROSS JOIN ");
    if (!add_rows(&units, source, &self->units->ast.predicate))
        return false;
    add(&units, " AND ");
    if (!query_lower_sessions(self->sessions, context, out, error))
        return false;
    if (source->merge) {
        add(&units, " GROUP BY ");
        add(&units, source->merge);
    }
    return true;
}
