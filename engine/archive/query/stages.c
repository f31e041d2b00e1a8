/* A source's condition, and the stages after it. They apply in one order, and one that is out of it is refused. */
#include "engine/archive/query/reader.h"

#define MAX_GROUPS 4
#define MAX_METRICS 16

/* Far past any archive, and far from overflow. */
#define MAX_ROWS INT64_C(1000000000000)

const char *const query_stage_words[] = {"group by", "count", "agg", "sort by", "limit", "offset", NULL};

static const char *const functions[] = {"count", "sum", "avg", "min", "max", NULL};

static void add_stage(query_reader *self, query_pipeline *units, query_stage stage)
{
    OA_APPEND(self->arena, &units->ast.pipeline_stages, stage);
}

static oa_str_list groupable_names(const query_source *source, oa_arena *arena)
{
    oa_str_list names = {0};
    for (const query_field *field = source->fields; field->name; field++)
        if (field->groups)
            OA_APPEND(arena, &names, oa_cstr(field->name));
    for (const query_field *field = query_sessions.fields; field->name; field++)
        if (field->groups)
            OA_APPEND(arena, &names, oa_str_format(arena, "session.%s", field->name));
    return names;
}

static bool read_group_field(query_reader *self, query_pipeline *units, oa_str_list *spellings)
{
    size_t at = query_skip(self);
    query_name name;
    if (!query_read_name(self, units->source, &name))
        return false;
    if (!name.field->groups)
        return query_refuse(self, at, "%s cannot be grouped by `%s`: %s", units->source->plural, name.spelling.ptr,
                            query_suggest(OA_STR(""), groupable_names(units->source, self->arena), self->arena).ptr);
    if (units->groups.count == MAX_GROUPS || oa_str_list_contains(*spellings, name.spelling))
        return query_refuse(self, at, "`group by` takes up to %d different fields", MAX_GROUPS);
    OA_APPEND(self->arena, &units->groups, name);
    OA_APPEND(self->arena, spellings, name.spelling);
    return true;
}

static bool read_group(query_reader *self, query_pipeline *units)
{
    if (!query_take_keyword(self, "by"))
        return query_expected(self, "`by`");
    oa_str_list spellings = {0};
    oa_buf joined = {.arena = self->arena};
    do {
        if (!read_group_field(self, units, &spellings))
            return false;
        oa_buf_printf(&joined, "%s%s", joined.len > 0 ? "," : "", spellings.items[spellings.count - 1].ptr);
    } while (query_take(self, ","));

    units->ast.group_by = oa_buf_str(&joined);
    units->ast.aggregate = true;
    query_stage stage = {.which = QUERY_STAGE(GROUP)};
    if (spellings.count == 1)
        stage.group.field = spellings.items[0];
    else
        stage.group.fields = spellings;
    add_stage(self, units, stage);
    return true;
}

static bool read_count(query_reader *self, query_pipeline *units)
{
    units->ast.aggregate = true;
    add_stage(self, units, (query_stage){.which = QUERY_STAGE(COUNT)});
    return true;
}

static bool read_function(query_reader *self, query_metric *metric)
{
    size_t at = query_skip(self);
    oa_str name = query_take_name(self);
    for (const char *const *function = functions; *function; function++)
        if (oa_str_is_nocase(name, *function))
            metric->function = oa_cstr(*function);
    if (oa_str_is_nocase(oa_str_slice(name, 0, 1), "p") &&
        oa_str_to_int(oa_str_slice(name, 1, name.len), &metric->percentile) && metric->percentile >= 1 &&
        metric->percentile <= 100)
        metric->function = oa_str_format(self->arena, "p%d", (int)metric->percentile);
    return metric->function.ptr ||
           query_refuse(self, at, "`%.*s` is no metric: use count, sum, avg, min, max or p1 to p100",
                        QUERY_QUOTED(name));
}

static bool read_metric(query_reader *self, const query_source *source, query_metric *metric)
{
    if (!read_function(self, metric))
        return false;
    metric->name = metric->function;
    if (oa_str_is(metric->function, "count"))
        return true;
    size_t at = query_skip(self) + 1;
    query_name name;
    if (!query_read_symbol(self, ":") || !query_read_name(self, source, &name))
        return false;
    if (name.source != source || (name.field->match != QUERY_MATCH_NUMBER && name.field->match != QUERY_MATCH_FLAG))
        return query_refuse(self, at, "`%s` is not a number that %s have", name.spelling.ptr, source->plural);
    metric->field = name.field;
    metric->name = oa_str_format(self->arena, "%s_%s", metric->function.ptr, name.field->name);
    return true;
}

/* The contract's tree has no stage for metrics, so they are a count and then a transform that names them. */
static bool read_metrics(query_reader *self, query_pipeline *units)
{
    search_query_unit_transform_stage_ast_args *args = OA_NEW(self->arena, search_query_unit_transform_stage_ast_args);
    oa_str_list names = {0};
    do {
        size_t at = query_skip(self);
        query_metric *metric = OA_PUSH(self->arena, &units->metrics);
        if (!read_metric(self, units->source, metric))
            return false;
        if (names.count == MAX_METRICS || oa_str_list_contains(names, metric->name))
            return query_refuse(self, at, "`agg` takes up to %d different metrics", MAX_METRICS);
        OA_APPEND(self->arena, &names, metric->name);
        oa_str written = oa_str_slice(self->text, at, self->at);
        OA_APPEND(self->arena, &args->extra, (search_str_entry){.key = metric->name, .value = written});
    } while (query_take(self, ","));
    read_count(self, units);
    add_stage(self, units, (query_stage){.which = QUERY_STAGE(TRANSFORM), .transform = {OA_STR("agg"), .args = args}});
    return true;
}

static bool read_sort(query_reader *self, query_pipeline *units)
{
    if (!query_take_keyword(self, "by"))
        return query_expected(self, "`by`");
    search_query_unit_sort_spec_ast sort = {.direction = SEARCH_QUERY_UNIT_SORT_SPEC_AST_DIRECTION_ASC};
    if (!units->ast.aggregate && query_take_keyword(self, "time"))
        sort.field = QUERY_SORT(TIME);
    else if (units->ast.aggregate && query_take_keyword(self, "count"))
        sort.field = QUERY_SORT(COUNT);
    else if (units->ast.aggregate && query_take_keyword(self, "key"))
        sort.field = QUERY_SORT(KEY);
    else
        return query_expected(self, units->ast.aggregate ? "`count` or `key`, by which groups are sorted"
                                                         : "`time`, by which rows are sorted");
    if (!query_take_keyword(self, "asc") && query_take_keyword(self, "desc"))
        sort.direction = QUERY_DESCENDING;
    units->ast.sort = oa_arena_copy(self->arena, &sort, sizeof sort);
    add_stage(self, units, (query_stage){.which = QUERY_STAGE(SORT), .sort = {sort}});
    return true;
}

static bool read_amount(query_reader *self, int64_t least, oa_opt_int *amount)
{
    query_reader start = *self;
    amount->set = oa_str_to_int(query_take_bare(self), &amount->value);
    return (amount->set && amount->value >= least && amount->value <= MAX_ROWS) ||
           query_expected(&start, least > 0 ? "a number of rows from 1" : "a number of rows");
}

static bool read_limit(query_reader *self, query_pipeline *units)
{
    if (!read_amount(self, 1, &units->ast.limit))
        return false;
    add_stage(self, units, (query_stage){.which = QUERY_STAGE(LIMIT), .limit = {units->ast.limit.value}});
    return true;
}

static bool read_offset(query_reader *self, query_pipeline *units)
{
    if (!read_amount(self, 0, &units->ast.offset))
        return false;
    add_stage(self, units, (query_stage){.which = QUERY_STAGE(OFFSET), .offset = {units->ast.offset.value}});
    return true;
}

static const struct stage_reader {
    const char *keyword;
    int turn; /* a later stage has a greater one, but for the last two */
    bool (*read)(query_reader *self, query_pipeline *units);
} stage_readers[] = {
    {"group", 1, read_group}, {"count", 2, read_count}, {"agg", 2, read_metrics},
    {"sort", 3, read_sort},   {"limit", 4, read_limit}, {"offset", 4, read_offset},
};

static bool is_in_turn(const struct stage_reader *stage, const struct stage_reader *last, const query_pipeline *units)
{
    if (stage->read == read_limit || stage->read == read_offset)
        return !(stage->read == read_limit ? units->ast.limit : units->ast.offset).set;
    return !last || stage->turn > last->turn;
}

static bool read_stage(query_reader *self, query_pipeline *units, const struct stage_reader **last)
{
    size_t at = query_skip(self);
    for (const struct stage_reader *stage = stage_readers; stage < stage_readers + OA_COUNT(stage_readers); stage++) {
        if (!query_take_keyword(self, stage->keyword))
            continue;
        if (!is_in_turn(stage, *last, units))
            return query_refuse(self, at,
                                "`%s` cannot come here: stages go once each, in the order group by, count or agg, "
                                "sort by, limit and offset",
                                stage->keyword);
        *last = stage;
        return stage->read(self, units);
    }
    oa_str word = query_take_bare(self);
    if (word.len == 0)
        return query_expected(self, "a stage");
    return query_refuse(self, at, "`%.*s` is no stage: %s", QUERY_QUOTED(word),
                        query_suggest(word, query_words(query_stage_words, self->arena), self->arena).ptr);
}

/* The contract says all of this twice. */
static void fill_pipeline(search_query_unit_source_ast *ast, oa_arena *arena)
{
    search_query_unit_pipeline_result_ast result = {.sort = ast->sort,
                                                    .group_by = ast->group_by,
                                                    .aggregate = ast->aggregate,
                                                    .limit = ast->limit,
                                                    .offset = ast->offset};
    ast->pipeline = (search_query_unit_pipeline_ast){
        .source = {.unit = (search_query_unit_pipeline_source_ast_unit)ast->unit, .predicate = ast->predicate},
        .stages = ast->pipeline_stages,
        .session_scope = ast->session_predicate,
        .result = oa_arena_copy(arena, &result, sizeof result),
    };
}

bool query_read_units(query_reader *self, const query_source *source, query *out)
{
    query_pipeline *units = out->units = OA_NEW(self->arena, query_pipeline);
    units->source = source;
    units->ast = (search_query_unit_source_ast){
        .unit = (search_query_unit_source_ast_unit)source->unit,
        .predicate = query_join(QUERY_AND, (query_predicate_list){0}),
        .session_predicate = out->sessions,
    };
    out->ast = (search_query_expression_ast_node_ast){.entry = QUERY_ENTRY(UNIT_SOURCE), .unit_source = &units->ast};
    if (out->sessions)
        add_stage(self, units, (query_stage){.which = QUERY_STAGE(SESSION_SCOPE), .session_scope = {*out->sessions}});

    bool has_condition = query_take_keyword(self, "where");
    if (has_condition && !query_read_predicate(self, source, &units->ast.predicate))
        return false;
    const struct stage_reader *last = NULL;
    while (query_take(self, "|"))
        if (!read_stage(self, units, &last))
            return false;
    fill_pipeline(&units->ast, self->arena);
    return query_at_end(self) || query_expected(self, last            ? "`|`"
                                                      : has_condition ? "AND, OR or `|`"
                                                                      : "`where` or `|`");
}
