/* From a typed query to one SELECT. Its text comes from this folder and the surface, and never from the request. */
#include "engine/observe/inquiry.h"

#include <inttypes.h>

bool inquiry_read(inquiry *self, const oa_json *query)
{
    oa_error error;
    if (!observe_query_from_json(query, self->arena, &self->query, &error))
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "the query is malformed: %s", error.message);
    if (self->query.extra.count == 0)
        return true;
    oa_str members[] = {OA_STR("measures"), OA_STR("dimensions"), OA_STR("filters"), OA_STR("time_range"),
                        OA_STR("bucket"),   OA_STR("order"),      OA_STR("limit")};
    return inquiry_fail_unknown(self, OBSERVE_CODE_UNKNOWN_FIELD, "query member", self->query.extra.items[0].key,
                                (oa_str_list){.items = members, .count = OA_COUNT(members)});
}

static const surface_field *find_field(const surface_field *fields, size_t count, oa_str name)
{
    for (size_t i = 0; i < count; i++)
        if (oa_str_is(name, fields[i].name))
            return &fields[i];
    return NULL;
}

const surface_field *inquiry_find_dimension(inquiry *self, oa_str name)
{
    const surface *on = self->surface;
    const surface_field *found = find_field(on->dimensions, on->dimension_count, name);
    if (found)
        return found;
    inquiry_fail_unknown(self, OBSERVE_CODE_UNKNOWN_FIELD, "dimension", name,
                         surface_field_names(on->dimensions, on->dimension_count, self->arena));
    if (find_field(on->measures, on->measure_count, name))
        self->envelope.error->hint = OA_STR("that is a measure, which can be selected and ordered by");
    return NULL;
}

static const surface_field *find_measure(inquiry *self, oa_str name)
{
    const surface *on = self->surface;
    const surface_field *found = find_field(on->measures, on->measure_count, name);
    if (found)
        return found;
    inquiry_fail_unknown(self, OBSERVE_CODE_UNKNOWN_MEASURE, "measure", name,
                         surface_field_names(on->measures, on->measure_count, self->arena));
    if (find_field(on->dimensions, on->dimension_count, name))
        self->envelope.error->hint = OA_STR("that is a dimension");
    return NULL;
}

static bool add_columns(inquiry *self, oa_str_list names, const surface_field *(*find)(inquiry *, oa_str))
{
    for (size_t i = 0; i < names.count; i++) {
        const surface_field *field = find(self, names.items[i]);
        if (!field)
            return false;
        OA_APPEND(self->arena, &self->columns, *field);
        self->detailed |= field->detail;
    }
    return true;
}

static bool choose_columns(inquiry *self)
{
    if (self->query.bucket)
        OA_APPEND(self->arena, &self->columns, range_bucket_column(self));
    self->group_count = self->columns.count + self->query.dimensions.count;
    if (!add_columns(self, self->query.dimensions, inquiry_find_dimension) ||
        !add_columns(self, self->query.measures, find_measure))
        return false;
    return self->columns.count > 0 ||
           inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "the query selects nothing: give it measures or dimensions");
}

const char *inquiry_sql_of(const inquiry *self, const surface_field *field)
{
    return self->detailed && field->detail_sql ? field->detail_sql : field->sql;
}

void inquiry_bind(inquiry *self, sql_value value)
{
    oa_buf_putc(&self->sql, '?');
    OA_APPEND(self->arena, &self->arguments, value);
}

static void write_select(inquiry *self)
{
    for (size_t i = 0; i < self->columns.count; i++)
        oa_buf_printf(&self->sql, "%s%s", i ? ", " : "SELECT ", inquiry_sql_of(self, &self->columns.items[i]));
    oa_buf_printf(&self->sql, " FROM %s", self->detailed ? self->surface->detail_from : self->surface->from);
}

static bool write_where(inquiry *self)
{
    oa_buf_puts(&self->sql, " WHERE TRUE");
    for (size_t i = 0; i < self->group_count; i++)
        if (self->columns.items[i].skips_null)
            oa_buf_printf(&self->sql, " AND %s IS NOT NULL", inquiry_sql_of(self, &self->columns.items[i]));
    if (!range_write(self))
        return false;
    if (!self->query.filters)
        return true;
    oa_buf_puts(&self->sql, " AND ");
    return filter_write(self, self->query.filters);
}

static void write_group(inquiry *self)
{
    for (size_t i = 0; i < self->group_count; i++)
        oa_buf_printf(&self->sql, "%s%zu", i ? ", " : " GROUP BY ", i + 1);
}

/* The columns that order the rows so far. A surface has far fewer fields than this has bits. */
typedef uint64_t column_set;

static void order_by(inquiry *self, column_set *used, size_t column, bool descending)
{
    column_set bit = (column_set)1 << column;
    if (!(*used & bit))
        oa_buf_printf(&self->sql, "%s%zu%s", *used ? ", " : " ORDER BY ", column + 1, descending ? " DESC" : "");
    *used |= bit;
}

/* The groups break every tie, so the same query always gives the same rows. */
static bool write_order(inquiry *self)
{
    column_set used = 0;
    for (size_t i = 0; i < self->query.order.count; i++) {
        observe_order order = self->query.order.items[i];
        const surface_field *column = find_field(self->columns.items, self->columns.count, order.field);
        if (!column)
            return inquiry_fail_unknown(self, OBSERVE_CODE_UNKNOWN_FIELD, "selected column", order.field,
                                        surface_field_names(self->columns.items, self->columns.count, self->arena));
        order_by(self, &used, (size_t)(column - self->columns.items), order.direction == OBSERVE_ORDER_DIRECTION_DESC);
    }
    if (self->query.order.count == 0 && self->query.bucket)
        order_by(self, &used, 0, false);
    if (self->query.order.count == 0 && self->query.measures.count > 0)
        order_by(self, &used, self->group_count, true);
    for (size_t i = 0; i < self->group_count; i++)
        order_by(self, &used, i, false);
    return true;
}

static bool write_limit(inquiry *self)
{
    self->limit = self->query.limit.set ? self->query.limit.value : OBSERVE_DEFAULT_ROWS;
    if (self->limit > OBSERVE_MAX_ROWS)
        return inquiry_fail(self, OBSERVE_CODE_LIMIT_EXCEEDED, "the limit is %" PRId64 ", and at most %d is allowed",
                            self->limit, OBSERVE_MAX_ROWS);
    oa_buf_puts(&self->sql, " LIMIT ");
    inquiry_bind(self, sql_from_int(self->limit + 1)); /* one more shows that rows were left out */
    return true;
}

bool inquiry_compile(inquiry *self)
{
    if (!choose_columns(self) || (self->query.filters && !filter_check(self, self->query.filters)))
        return false;
    write_select(self);
    if (!write_where(self))
        return false;
    write_group(self);
    return write_order(self) && write_limit(self);
}
