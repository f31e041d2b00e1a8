#include "tools/conifer/archive_rows.h"

#include "engine/base/clock.h"
#include "tools/conifer/archive.h"
#include "tools/conifer/display.h"

#define GIST_BYTES 80
#define MAX_COLUMNS 6
#define ROW_IS(unit) SEARCH_QUERY_UNIT_ENVELOPE_ITEMS_ITEM_IS_##unit

/* A column shows the first of its members that the row has. */
typedef struct column {
    const char *heading;
    const char *members[2];
    bool is_prose;
} column;

/* The last column is what to give to `read`, `assert` or another query. */
static const column columns[][MAX_COLUMNS] = {
    [ROW_IS(MESSAGE)] =
        {
            {"TIME", .members = {"occurred_at_ms"}},
            {"ROLE", .members = {"role"}},
            {"TEXT", {"text"}, true},
            {"MESSAGE", .members = {"message_id"}},
        },
    [ROW_IS(ACTION)] =
        {
            {"TIME", .members = {"occurred_at_ms"}},
            {"TOOL", .members = {"tool_name"}},
            {"ON", {"tool_command", "tool_path"}, true},
            {"ERROR", .members = {"is_error"}},
            {"BLOCK", .members = {"tool_use_block_id"}},
        },
    [ROW_IS(BLOCK)] =
        {
            {"TYPE", .members = {"block_type"}},
            {"TEXT", {"text"}, true},
            {"BLOCK", .members = {"block_id"}},
        },
    [ROW_IS(ASSERTION)] =
        {
            {"ID", .members = {"assertion_id"}},
            {"KIND", .members = {"kind"}},
            {"STATUS", .members = {"status"}},
            {"TEXT", {"body_text", "key"}, true},
            {"TARGET", .members = {"target_ref"}},
        },
    [ROW_IS(FILE)] =
        {
            {"LAST", .members = {"last_seen_ms"}},
            {"ACTIONS", .members = {"action_count"}},
            {"PATH", .members = {"path"}},
            {"SESSION", .members = {"session_id"}},
        },
    [ROW_IS(RUN)] =
        {
            {"ROLE", .members = {"role"}},
            {"STATUS", .members = {"status"}},
            {"BRANCH", .members = {"git_branch"}},
            {"TITLE", {"title"}, true},
            {"SESSION", .members = {"session_id"}},
        },
    [ROW_IS(OBSERVED_EVENT)] =
        {
            {"KIND", .members = {"kind"}},
            {"SUMMARY", {"summary"}, true},
            {"SUBJECT", .members = {"subject_ref"}},
        },
    [ROW_IS(CONTEXT_SNAPSHOT)] =
        {
            {"BOUNDARY", .members = {"boundary"}},
            {"INHERITS", .members = {"inheritance_mode"}},
            {"TITLE", {"title"}, true},
            {"SESSION", .members = {"session_id"}},
        },
    [ROW_IS(DELEGATION)] =
        {
            {"STATE", .members = {"mapping_state"}},
            {"RESULT", .members = {"result_status"}},
            {"INSTRUCTION", {"instruction_preview"}, true},
            {"SESSION", .members = {"child_session_id", "parent_session_id"}},
        },
};

static oa_str cell_of(const column *shown, const oa_json *row, oa_arena *arena)
{
    for (size_t i = 0; i < OA_COUNT(shown->members) && shown->members[i]; i++) {
        const oa_json *value = oa_json_get(row, shown->members[i]);
        if (oa_json_is(value, OA_JSON_STRING))
            return shown->is_prose ? archive_gist(value->string, GIST_BYTES, arena) : value->string;
        if (oa_json_is(value, OA_JSON_INTEGER))
            return oa_str_ends_with(oa_cstr(shown->members[i]), "_ms")
                       ? display_time(value->integer / MS_PER_SECOND, arena)
                       : oa_json_text(value, arena);
    }
    return (oa_str){0};
}

static void add_rows(display_table *table, const search_query_unit_envelope *page)
{
    const column *shown = columns[page->unit];
    oa_str cells[MAX_COLUMNS];
    size_t count = 0;
    for (; shown[count].heading; count++)
        cells[count] = oa_cstr(shown[count].heading);
    display_add_row(table, cells, count);
    for (size_t i = 0; i < page->items.count; i++) {
        const oa_json *row = search_query_unit_envelope_items_item_to_json(&page->items.items[i], table->arena);
        for (size_t j = 0; j < count; j++)
            cells[j] = cell_of(&shown[j], row, table->arena);
        display_add_row(table, cells, count);
    }
}

static oa_str figure_of(const search_query_unit_aggregate_row_payload_metrics_value *value, oa_arena *arena)
{
    if (!value)
        return (oa_str){0};
    if (value->which == SEARCH_QUERY_UNIT_AGGREGATE_ROW_PAYLOAD_METRICS_VALUE_IS_INTEGER)
        return oa_str_format(arena, "%lld", (long long)value->integer);
    return oa_str_format(arena, "%.2f", value->number);
}

static void add_group(display_table *table, const search_query_unit_aggregate_row_payload *group, bool as_heading)
{
    oa_arena *arena = table->arena;
    oa_str_list cells = {0};
    if (group->group_by.ptr)
        OA_APPEND(arena, &cells, as_heading ? group->group_by : group->group_key);
    OA_APPEND(arena, &cells, as_heading ? OA_STR("count") : oa_str_format(arena, "%lld", (long long)group->count));
    for (size_t i = 0; group->metrics && i < group->metrics->extra.count; i++) {
        oa_str name = group->metrics->extra.items[i].key;
        if (!oa_str_is(name, "count"))
            OA_APPEND(arena, &cells, as_heading ? name : figure_of(group->metrics->extra.items[i].value, arena));
    }
    display_add_row(table, cells.items, cells.count);
}

void archive_print_page(const search_query_units_reply *page, oa_arena *arena)
{
    display_table table = {.arena = arena};
    const search_query_unit_aggregate_row_payload_list *groups = &page->query_unit_aggregate.items;
    if (page->which == SEARCH_QUERY_UNITS_REPLY_IS_QUERY_UNIT) {
        add_rows(&table, &page->query_unit);
    } else {
        add_group(&table, groups->count > 0 ? groups->items : &(search_query_unit_aggregate_row_payload){0}, true);
        for (size_t i = 0; i < groups->count; i++)
            add_group(&table, &groups->items[i], false);
    }
    display_print_table(&table, "Nothing matches.");
}
