/* Filters as SQL. Their logic has two values: a condition on a null is false, but for `eq null` and `ne`. */
#include "engine/observe/inquiry.h"

/* Well within what SQLite's parser takes. */
#define MAX_DEPTH 16
#define MAX_PARTS 500
#define MAX_VALUES 10000

typedef struct filter_size {
    size_t parts;
    size_t values;
} filter_size;

static bool check_condition(inquiry *self, const observe_filter *filter, filter_size *size)
{
    if (!filter->field.ptr || !filter->op || !filter->value)
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "a condition needs field, op and value");
    const surface_field *field = inquiry_find_dimension(self, filter->field);
    if (!field)
        return false;
    self->detailed |= field->detail;
    size->values += oa_json_items(filter->value).count;
    return size->values <= MAX_VALUES ||
           inquiry_fail(self, OBSERVE_CODE_LIMIT_EXCEEDED, "the filters list more than %d values", MAX_VALUES);
}

static observe_filter_list parts_of(const observe_filter *filter)
{
    return filter->and_.items ? filter->and_ : filter->or_;
}

static bool check(inquiry *self, const observe_filter *filter, size_t depth, filter_size *size)
{
    if (depth > MAX_DEPTH || ++size->parts > MAX_PARTS)
        return inquiry_fail(self, OBSERVE_CODE_LIMIT_EXCEEDED, "filters may have %d parts, nested %d deep", MAX_PARTS,
                            MAX_DEPTH);
    bool is_condition = filter->field.ptr || filter->op || filter->value;
    if (is_condition + (filter->and_.items != NULL) + (filter->or_.items != NULL) + (filter->not_ != NULL) != 1)
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER,
                            "a filter is exactly one of {and}, {or}, {not} and {field, op, value}");
    if (is_condition)
        return check_condition(self, filter, size);
    if (filter->not_)
        return check(self, filter->not_, depth + 1, size);
    observe_filter_list parts = parts_of(filter);
    for (size_t i = 0; i < parts.count; i++)
        if (!check(self, &parts.items[i], depth + 1, size))
            return false;
    return true;
}

bool filter_check(inquiry *self, const observe_filter *filter)
{
    return check(self, filter, 1, &(filter_size){0});
}

static bool bind_time(inquiry *self, const surface_field *field, const oa_json *value)
{
    int64_t time;
    if (!range_read_time(self, field->name, value, &time))
        return false;
    inquiry_bind(self, sql_from_int(time));
    return true;
}

static bool bind_value(inquiry *self, const surface_field *field, const oa_json *value)
{
    static const oa_json_kind kinds[] = {
        [SURFACE_INTEGER] = OA_JSON_INTEGER, [SURFACE_TEXT] = OA_JSON_STRING, [SURFACE_BOOLEAN] = OA_JSON_BOOL};
    if (field->type == SURFACE_TIME)
        return bind_time(self, field, value);
    if (value->kind != kinds[field->type])
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "%s is compared with %s, not %s", field->name,
                            oa_json_describe_kinds(kinds[field->type], self->arena).ptr,
                            oa_json_describe_kinds(value->kind, self->arena).ptr);
    if (value->kind == OA_JSON_STRING)
        inquiry_bind(self, sql_from_str(value->string));
    else
        inquiry_bind(self, sql_from_int(value->kind == OA_JSON_BOOL ? value->boolean : value->integer));
    return true;
}

static bool write_in(inquiry *self, const surface_field *field, const oa_json *values)
{
    if (values->kind != OA_JSON_ARRAY)
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "`in` takes an array of values for %s", field->name);
    oa_buf_printf(&self->sql, "%s IN (", inquiry_sql_of(self, field));
    for (size_t i = 0; i < values->array.count; i++) {
        oa_buf_puts(&self->sql, i ? ", " : "");
        if (!bind_value(self, field, &values->array.items[i]))
            return false;
    }
    oa_buf_putc(&self->sql, ')');
    return true;
}

/* instr() has no wildcards, so every character stands for itself. */
static bool write_search(inquiry *self, const surface_field *field, const observe_filter *filter)
{
    if (field->type != SURFACE_TEXT)
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "`%s` is for strings, and %s is not one",
                            observe_operator_name(filter->op).ptr, field->name);
    oa_buf_printf(&self->sql, "instr(%s, ", inquiry_sql_of(self, field));
    if (!bind_value(self, field, filter->value))
        return false;
    oa_buf_puts(&self->sql, filter->op == OBSERVE_OPERATOR_PREFIX ? ") = 1" : ") > 0");
    return true;
}

static bool write_comparison(inquiry *self, const surface_field *field, const observe_filter *filter)
{
    static const char *const signs[] = {
        [OBSERVE_OPERATOR_EQ] = "IS",  [OBSERVE_OPERATOR_NE] = "IS NOT", [OBSERVE_OPERATOR_LT] = "<",
        [OBSERVE_OPERATOR_LTE] = "<=", [OBSERVE_OPERATOR_GT] = ">",      [OBSERVE_OPERATOR_GTE] = ">=",
    };
    oa_buf_printf(&self->sql, "%s %s ", inquiry_sql_of(self, field), signs[filter->op]);
    bool takes_null = filter->op == OBSERVE_OPERATOR_EQ || filter->op == OBSERVE_OPERATOR_NE;
    if (!takes_null || filter->value->kind != OA_JSON_NULL)
        return bind_value(self, field, filter->value);
    inquiry_bind(self, (sql_value){.kind = SQL_NULL});
    return true;
}

static bool write_condition(inquiry *self, const observe_filter *filter)
{
    const surface_field *field = inquiry_find_dimension(self, filter->field);
    if (filter->op == OBSERVE_OPERATOR_IN)
        return write_in(self, field, filter->value);
    if (filter->op == OBSERVE_OPERATOR_CONTAINS || filter->op == OBSERVE_OPERATOR_PREFIX)
        return write_search(self, field, filter);
    return write_comparison(self, field, filter);
}

static bool write_parts(inquiry *self, const observe_filter *filter)
{
    observe_filter_list parts = parts_of(filter);
    bool needs_all = filter->and_.items != NULL;
    if (parts.count == 0)
        oa_buf_puts(&self->sql, needs_all ? "TRUE" : "FALSE");
    for (size_t i = 0; i < parts.count; i++) {
        oa_buf_puts(&self->sql, i == 0 ? "" : needs_all ? " AND " : " OR ");
        if (!filter_write(self, &parts.items[i]))
            return false;
    }
    return true;
}

bool filter_write(inquiry *self, const observe_filter *filter)
{
    oa_buf_putc(&self->sql, '(');
    bool written = filter->not_ ? filter_write(self, filter->not_)
                   : filter->op ? write_condition(self, filter)
                                : write_parts(self, filter);
    oa_buf_puts(&self->sql, filter->not_ ? " IS NOT TRUE)" : ")");
    return written;
}
