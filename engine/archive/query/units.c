#include "engine/archive/query/units.h"

#include "engine/archive/query/groups.h"
#include "engine/archive/query/lower.h"
#include "engine/archive/query/rows.h"
#include "engine/base/base64url.h"
#include "engine/base/secret.h"

#include <sys/param.h>

#define CONTINUATION_PREFIX "q2."
#define REF_DIGITS 24

/* Past any archive, with room to add a stage's offset. */
#define MAX_OFFSET (INT64_MAX / 4)

/* A query that is being answered. */
typedef struct run {
    units_continuation place; /* of the next page */
    query query;
    sql *db;
    sql_row *row;
    bool has_row; /* `row` stands on one that no page has shown */
} run;

static bool refuse_continuation(query_error *error, query_fault fault, const char *why)
{
    return query_fail(error, fault, OA_STR("continuation"), "%s: send the expression again", why);
}

static bool read_continuation(oa_str text, int64_t now, oa_arena *arena, units_continuation *out, query_error *error)
{
    oa_str json = base64url_decode(oa_str_slice(text, strlen(CONTINUATION_PREFIX), text.len), arena);
    oa_error ignored;
    if (!oa_str_starts_with(text, CONTINUATION_PREFIX) || !json.ptr ||
        !units_continuation_decode(json, arena, out, &ignored))
        return refuse_continuation(error, QUERY_FAULT_CONTINUATION_INVALID, "this is no continuation that a page gave");
    return now - out->issued_at <= UNITS_CONTINUATION_MS ||
           refuse_continuation(error, QUERY_FAULT_CONTINUATION_EXPIRED, "the continuation is over an hour old");
}

static bool parse(run *self, oa_arena *arena, query_error *error)
{
    const units_continuation *place = &self->place;
    if (!query_parse(place->expression, arena, &self->query, error))
        return false;
    if (!self->query.units) {
        const query_source *source = query_source_named(oa_str_trim(place->expression));
        return query_fail(error, QUERY_FAULT_SYNTAX, OA_STR("expression"),
                          "%s: ask for units, as in `%s where ...` or `%s | limit 10`",
                          place->expression.len > 0 ? "this expression selects whole sessions"
                                                    : "there is no expression",
                          source ? source->plural : "messages", source ? source->plural : "actions");
    }
    for (size_t i = 0; i < place->filters.count; i++)
        if (!query_add_filter(&self->query, place->filters.items[i].name, place->filters.items[i].value, arena, error))
            return false;
    return true;
}

static bool prepare(run *self, archive *store, const units_request *request, oa_arena *arena, query_error *error)
{
    int64_t now = clock_now(archive_clock(store));
    self->place = (units_continuation){
        .expression = request->expression,
        .filters = request->filters,
        .limit = MIN(request->limit, UNITS_MAX_LIMIT),
        .offset = request->offset,
        .now = now,
    };
    if (request->continuation.ptr && !read_continuation(request->continuation, now, arena, &self->place, error))
        return false;
    self->place.issued_at = now;
    self->place.offset = MIN(self->place.offset, MAX_OFFSET);
    if (!parse(self, arena, error))
        return false;
    oa_opt_int kept = self->query.units->ast.limit;
    self->place.limit = kept.set ? MIN(self->place.limit, kept.value) : self->place.limit;
    return true;
}

/* Ties fall in the order of import, so that every page sees the same order. */
static void select_keys(const query_pipeline *pipeline, const sql_draft *units, sql_draft *out)
{
    const query_source *source = pipeline->source;
    const char *way = query_sort_of(pipeline).direction == QUERY_DESCENDING ? "DESC" : "ASC";
    sql_draft_add(out, oa_str_format(out->text.arena, "SELECT s.id, %s, %s", source->key, source->time).ptr);
    sql_draft_append(out, units);
    sql_draft_add(out, oa_str_format(out->text.arena, " ORDER BY 5 %s, 1 %s, 2 %s, 3 %s", way, way, way, way).ptr);
}

/* The stages say which rows there are, and the request which of those it wants, `wanted` at most. */
static bool start(run *self, const units_request *request, int64_t wanted, oa_arena *arena, query_error *error)
{
    int64_t generation = archive_generation(self->db);
    if (request->continuation.ptr && generation != self->place.generation && !sql_failed(self->db))
        return refuse_continuation(error, QUERY_FAULT_CONTINUATION_STALE,
                                   "the archive has changed since the first page");
    self->place.generation = generation;

    query_context context = {self->db, self->place.now, request->find_near, request->near_context};
    sql_draft units = sql_draft_start(arena), select = sql_draft_start(arena);
    if (!query_lower_units(&self->query, &context, &units, error))
        return false;
    const query_pipeline *pipeline = self->query.units;
    (pipeline->ast.aggregate ? query_select_groups : select_keys)(pipeline, &units, &select);
    if (pipeline->ast.limit.set)
        wanted = MIN(wanted, MAX(pipeline->ast.limit.value - self->place.offset, 0));
    sql_draft_add(&select, " LIMIT ? OFFSET ?", wanted, self->place.offset + pipeline->ast.offset.value);
    self->row = sql_query_draft(self->db, &select);
    self->has_row = sql_next(self->row);
    return true;
}

static void read_rows(run *self, oa_arena *arena, search_query_unit_envelope_items_item_list *rows)
{
    size_t bytes = 0;
    for (; self->has_row && (int64_t)rows->count < self->place.limit && bytes < UNITS_MAX_PAGE_BYTES;
         self->has_row = sql_next(self->row)) {
        query_key key = {
            .unit = self->query.units->source->unit,
            .session = sql_int(self->row, 0),
            .id = sql_opt_int(self->row, 1),
            .other = sql_opt_int(self->row, 2),
            .count = sql_int(self->row, 3),
        };
        if (!query_read_row(self->db, key, arena, OA_PUSH(arena, rows), &bytes))
            sql_fail(self->db, OA_ERROR_INTERNAL, "the archive's index is damaged: run `conifer archive rebuild`");
    }
}

static void read_groups(run *self, oa_arena *arena, search_query_unit_aggregate_row_payload_list *groups)
{
    for (; self->has_row && (int64_t)groups->count < self->place.limit; self->has_row = sql_next(self->row))
        OA_APPEND(arena, groups, query_read_group(self->query.units, self->row, arena));
}

static oa_str ref_of(const char *kind, const units_continuation *identity, oa_arena *arena)
{
    return oa_str_format(arena, "%s:%.*s", kind, REF_DIGITS,
                         sha256_hex(units_continuation_encode(identity, arena), arena).ptr);
}

/* The envelope has no word for a transform, so `agg` shows as the count that comes with it. */
static search_query_unit_envelope_pipeline_stages_item_list stages_of(const query_pipeline *pipeline, oa_arena *arena)
{
    search_query_unit_envelope_pipeline_stages_item_list stages = {0};
    for (size_t i = 0; i < pipeline->ast.pipeline_stages.count; i++) {
        const oa_json *json =
            search_query_lowering_plan_ast_pipeline_stages_item_to_json(&pipeline->ast.pipeline_stages.items[i], arena);
        search_query_unit_envelope_pipeline_stages_item stage;
        oa_error unlisted;
        if (search_query_unit_envelope_pipeline_stages_item_from_json(json, arena, &stage, &unlisted))
            OA_APPEND(arena, &stages, stage);
    }
    return stages;
}

/* All of an envelope but its items, of which there are `count`. Moves on to the next page. */
static search_query_unit_envelope turn_page(run *self, size_t count, oa_arena *arena)
{
    const query_pipeline *pipeline = self->query.units;
    units_continuation *place = &self->place;
    units_continuation identity = {.expression = place->expression, .filters = place->filters};
    search_query_unit_envelope page = {
        .unit = (search_query_unit_envelope_unit)pipeline->source->unit,
        .query = self->query.text,
        .pipeline = search_query_unit_pipeline_ast_to_json(&pipeline->ast.pipeline, arena),
        .pipeline_stages = stages_of(pipeline, arena),
        .total = (int64_t)count,
        .limit = place->limit,
        .offset = place->offset,
        .query_ref = ref_of("query", &identity, arena),
    };
    identity.generation = place->generation;
    page.result_ref = ref_of("result", &identity, arena);

    place->offset += (int64_t)count;
    if (self->has_row) {
        page.next_offset = oa_some_int(place->offset);
        oa_str encoded = base64url_encode(units_continuation_encode(place, arena), arena);
        page.continuation = oa_str_format(arena, CONTINUATION_PREFIX "%s", encoded.ptr);
    }
    query_fill_gaps(&search_query_unit_envelope_descriptor, &page, arena);
    return page;
}

/* But for their items and their `mode`, the two envelopes have one shape. */
static void recast(const search_query_unit_envelope *page, oa_arena *arena, search_query_unit_aggregate_envelope *out)
{
    oa_decoder decoder = {.arena = arena, .root = OA_STR("")};
    const oa_type *type = &search_query_unit_aggregate_envelope_descriptor;
    const oa_json *json = search_query_unit_envelope_to_json(page, arena);
    for (const oa_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (!field->implied)
            oa_decoder_bind_field(&decoder, field, oa_json_find(json, field->name), out);
}

static void read_page(run *self, oa_arena *arena, search_query_units_reply *out)
{
    if (self->query.units->ast.aggregate) {
        search_query_unit_aggregate_row_payload_list groups = {0};
        read_groups(self, arena, &groups);
        search_query_unit_envelope page = turn_page(self, groups.count, arena);
        *out = (search_query_units_reply){.which = SEARCH_QUERY_UNITS_REPLY_IS_QUERY_UNIT_AGGREGATE};
        out->query_unit_aggregate = (search_query_unit_aggregate_envelope){0};
        recast(&page, arena, &out->query_unit_aggregate);
        out->query_unit_aggregate.items = groups;
        return;
    }
    search_query_unit_envelope_items_item_list rows = {0};
    read_rows(self, arena, &rows);
    *out = (search_query_units_reply){.which = SEARCH_QUERY_UNITS_REPLY_IS_QUERY_UNIT,
                                      .query_unit = turn_page(self, rows.count, arena)};
    out->query_unit.items = rows;
}

/* A failure of the transaction comes before whatever it led to. */
static bool finish(run *self, archive *store, bool started, query_error *error)
{
    oa_error cause;
    if (archive_end(store, self->db, &cause))
        return started;
    *error = (query_error){.cause = cause};
    return false;
}

bool units_query(archive *store, const units_request *request, oa_arena *arena, search_query_units_reply *out,
                 query_error *error)
{
    run self = {0};
    if (!prepare(&self, store, request, arena, error))
        return false;
    self.db = archive_read(store);
    sql_set_deadline(self.db, QUERY_DEADLINE_MS);
    bool started = start(&self, request, self.place.limit + 1, arena, error);
    if (started)
        read_page(&self, arena, out);
    return finish(&self, store, started, error);
}

bool units_walk(archive *store, const units_request *request, units_visitor *visit, void *context, oa_arena *arena,
                query_error *error)
{
    run self = {0};
    if (!prepare(&self, store, request, arena, error))
        return false;
    self.db = archive_read(store);
    bool started = start(&self, request, INT64_MAX, arena, error);
    oa_arena scratch = {0};
    for (bool goes_on = started; goes_on; oa_arena_reset(&scratch)) {
        search_query_units_reply page;
        read_page(&self, &scratch, &page);
        goes_on = !sql_failed(self.db) && visit(context, &page, &scratch) && self.has_row;
    }
    oa_arena_free(&scratch);
    return finish(&self, store, started, error);
}
