#include "engine/archive/query/complete.h"

#include "engine/archive/query/reader.h"

#define MAX_CANDIDATES 100
#define KIND(name) UNITS_COMPLETION_KIND_##name

static const char *const meanings[] = {
    [QUERY_MATCH_NAME] = "is the value",
    [QUERY_MATCH_TEXT] = "contains the text",
    [QUERY_MATCH_REFERENCE] = "contains the id",
    [QUERY_MATCH_FOLDER] = "is the folder, or beneath it",
    [QUERY_MATCH_NUMBER] = "compares with a number",
    [QUERY_MATCH_TIME] = "compares with a date",
    [QUERY_MATCH_FLAG] = "is true or false",
    [QUERY_MATCH_SESSION] = "names a session",
    [QUERY_MATCH_WORDS] = "has the words",
    [QUERY_MATCH_MEANING] = "is near in meaning",
    [QUERY_MATCH_LANE] = "chooses the ranking",
};

static const char *const flags[] = {"true", "false", NULL};
static const char *const dates[] = {"today", "yesterday", "7d", "30d", NULL};
static const char *const orderings[] = {">=", "<=", ">", "<", "between", NULL};

/* Keeps it only if it starts with what has been typed. */
static void offer(units_completions *out, oa_str value, oa_str insert, const char *description, oa_arena *arena)
{
    if (out->candidates.count == MAX_CANDIDATES || value.len < out->incomplete.len ||
        strncasecmp(value.ptr, out->incomplete.ptr, out->incomplete.len) != 0)
        return;
    units_candidate candidate = {
        .value = value, .insert = insert, .display = value, .kind = out->kind, .description = oa_cstr(description)};
    OA_APPEND(arena, &out->candidates, candidate);
}

static void offer_words(units_completions *out, oa_str_list words, const char *ending, oa_arena *arena)
{
    for (size_t i = 0; i < words.count; i++)
        offer(out, words.items[i], oa_str_format(arena, "%s%s", words.items[i].ptr, ending), "", arena);
}

static void offer_fields(units_completions *out, const query_source *source, const char *prefix, oa_arena *arena)
{
    for (const query_field *field = source->fields; field->name; field++) {
        if (*prefix && field->match == QUERY_MATCH_LANE)
            continue;
        oa_str name = oa_str_format(arena, "%s%s", prefix, field->name);
        bool needs_operator = field->match == QUERY_MATCH_TIME && !field->op;
        offer(out, name, oa_str_format(arena, "%s%s", name.ptr, needs_operator ? " >= " : ":"), meanings[field->match],
              arena);
    }
}

/* The commonest come first. */
static bool offer_values_in_use(archive *store, const query_field *field, units_completions *out, oa_arena *arena,
                                oa_error *error)
{
    sql *db = archive_read(store);
    sql_draft select = sql_draft_start(arena);
    sql_draft_add(&select, "SELECT value FROM (");
    sql_draft_add(&select, field->in_use);
    sql_draft_add(&select, ") WHERE value <> '' AND instr(lower(value), lower(?)) = 1", out->incomplete);
    sql_draft_add(&select, " GROUP BY value ORDER BY count(*) DESC, value LIMIT ?", MAX_CANDIDATES);
    for (sql_row *row = sql_query_draft(db, &select); sql_next(row);) {
        oa_str value = sql_text(row, 0, arena);
        offer(out, value, query_quote(value, arena), "", arena);
    }
    return archive_end(store, db, error);
}

static bool offer_values(archive *store, const query_source *source, units_completions *out, oa_arena *arena,
                         oa_error *error)
{
    query_error cause;
    query_reader reader = {.text = out->field, .arena = arena, .error = &cause};
    query_name name;
    if (out->field.len == 0)
        return oa_fail(error, OA_ERROR_INVALID, "say whose values to list, in `field`");
    if (!query_read_name(&reader, source, &name))
        return oa_fail(error, OA_ERROR_INVALID, "field: %s", cause.cause.message);
    offer_words(out, query_field_words(name.field, arena), "", arena);
    if (name.field->match == QUERY_MATCH_FLAG || name.field->match == QUERY_MATCH_TIME)
        offer_words(out, query_words(name.field->match == QUERY_MATCH_FLAG ? flags : dates, arena), "", arena);
    return !name.field->in_use || offer_values_in_use(store, name.field, out, arena, error);
}

bool query_complete(archive *store, units_completions *out, oa_arena *arena, oa_error *error)
{
    out->kind = out->kind ? out->kind : KIND(FIELD);
    out->incomplete = out->incomplete.ptr ? out->incomplete : OA_STR("");
    bool needs_unit = out->kind == KIND(STRUCTURAL_FIELD) || out->kind == KIND(TERMINAL_FIELD);
    bool is_of_sessions = out->unit.len == 0 || oa_str_is(out->unit, "session") || oa_str_is(out->unit, "sessions");
    const query_source *source = is_of_sessions && !needs_unit ? &query_sessions : query_source_named(out->unit);
    if (!source)
        return oa_fail(error, OA_ERROR_INVALID, "`unit` must name a unit: %s",
                       query_suggest(out->unit, query_source_names(false, arena), arena).ptr);

    switch (out->kind) {
    case KIND(VALUE):
        return offer_values(store, source, out, arena, error);
    case KIND(STRUCTURAL_UNIT):
        offer_words(out, query_source_names(false, arena), "(", arena);
        break;
    case KIND(TERMINAL_SOURCE):
        offer_words(out, query_source_names(true, arena), " where ", arena);
        break;
    case KIND(STAGE):
        offer_words(out, query_words(query_stage_words, arena), " ", arena);
        break;
    case KIND(COUNT_OPERATOR):
        offer(out, OA_STR("="), OA_STR("= "), "", arena);
        offer_words(out, query_words(orderings, arena), " ", arena);
        break;
    case KIND(DATE_OPERATOR):
        offer_words(out, query_words(orderings, arena), " ", arena);
        break;
    default:
        offer_fields(out, source, "", arena);
        if (source->unit)
            offer_fields(out, &query_sessions, "session.", arena);
    }
    return true;
}
