#include "engine/archive/query/groups.h"

enum {
    KEY,
    COUNT,
    FIRST_METRIC
};

#define add_format(out, ...) sql_draft_add((out), oa_str_format((out)->text.arena, __VA_ARGS__).ptr)

/* A key of several fields is a JSON object in a string. */
static void add_key(const query_pipeline *pipeline, sql_draft *out)
{
    size_t count = pipeline->groups.count;
    sql_draft_add(out, count > 1 ? "json_object(" : count == 0 ? "'all'" : "");
    for (size_t i = 0; i < count; i++) {
        const query_name *name = &pipeline->groups.items[i];
        if (count > 1)
            sql_draft_add(out, i > 0 ? ", ?, '' || " : "?, '' || ", name->spelling);
        add_format(out, "coalesce(%s, '[missing]')",
                   name->field->group_column ? name->field->group_column : name->field->column);
    }
    sql_draft_add(out, count > 1 ? ") AS key" : " AS key");
}

/* The nth metric reads the column vN. A percentile also reads pN, the share of the group's values up to that one. */
static void add_measured(const query_pipeline *pipeline, const sql_draft *units, sql_draft *out)
{
    sql_draft_add(out, "WITH units AS (SELECT ");
    add_key(pipeline, out);
    for (size_t i = 0; i < pipeline->metrics.count; i++) {
        const query_field *field = pipeline->metrics.items[i].field;
        add_format(out, ", %s AS v%zu", field ? field->column : "1", i);
    }
    sql_draft_append(out, units);
    sql_draft_add(out, "), measured AS (SELECT *");
    for (size_t i = 0; i < pipeline->metrics.count; i++)
        if (pipeline->metrics.items[i].percentile)
            add_format(out, ", cume_dist() OVER (PARTITION BY key, v%zu IS NULL ORDER BY v%zu) AS p%zu", i, i, i);
    sql_draft_add(out, " FROM units)");
}

void query_select_groups(const query_pipeline *pipeline, const sql_draft *units, sql_draft *out)
{
    bool is_grouped = pipeline->groups.count > 0;
    add_measured(pipeline, units, out);
    sql_draft_add(out, is_grouped ? " SELECT key, count(*) AS count" : " SELECT 'all' AS key, count(*) AS count");
    for (size_t i = 0; i < pipeline->metrics.count; i++) {
        const query_metric *metric = &pipeline->metrics.items[i];
        if (metric->percentile) {
            add_format(out, ", min(v%zu) FILTER (WHERE p%zu >= ", i, i);
            sql_draft_add(out, "? / 100.0)", metric->percentile);
        } else {
            add_format(out, ", %s(v%zu)", metric->function.ptr, i);
        }
    }
    search_query_unit_sort_spec_ast sort = query_sort_of(pipeline);
    add_format(out, " FROM measured%s ORDER BY %s %s, key", is_grouped ? " GROUP BY key" : "",
               search_query_unit_sort_spec_ast_field_name(sort.field).ptr,
               search_query_unit_sort_spec_ast_direction_name(sort.direction).ptr);
}

/* NULL where the group has no value to measure. */
static search_query_unit_aggregate_row_payload_metrics_value *read_metric(const query_metric *metric, sql_row *row,
                                                                          int column, oa_arena *arena)
{
    search_query_unit_aggregate_row_payload_metrics_value value = {
        .which = SEARCH_QUERY_UNIT_AGGREGATE_ROW_PAYLOAD_METRICS_VALUE_IS_INTEGER, .integer = sql_int(row, column)};
    if (oa_str_is(metric->function, "avg")) {
        value.which = SEARCH_QUERY_UNIT_AGGREGATE_ROW_PAYLOAD_METRICS_VALUE_IS_NUMBER;
        value.number = sql_double(row, column);
    }
    return sql_opt_int(row, column).set ? oa_arena_copy(arena, &value, sizeof value) : NULL;
}

search_query_unit_aggregate_row_payload query_read_group(const query_pipeline *pipeline, sql_row *row, oa_arena *arena)
{
    search_query_unit_aggregate_row_payload group = {
        .unit = (search_query_unit_aggregate_row_payload_unit)pipeline->source->unit,
        .group_by = pipeline->ast.group_by,
        .group_key = sql_text(row, KEY, arena),
        .count = sql_int(row, COUNT),
        .metrics = pipeline->metrics.count > 0 ? OA_NEW(arena, search_query_unit_aggregate_row_payload_metrics) : NULL,
    };
    for (size_t i = 0; i < pipeline->metrics.count; i++) {
        const query_metric *metric = &pipeline->metrics.items[i];
        OA_APPEND(arena, &group.metrics->extra, {metric->name, read_metric(metric, row, FIRST_METRIC + (int)i, arena)});
    }
    query_fill_gaps(&search_query_unit_aggregate_row_payload_descriptor, &group, arena);
    return group;
}
