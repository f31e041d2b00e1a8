/* Times, ranges and buckets, all in UTC. */
#include "engine/base/timestamp.h"
#include "engine/observe/inquiry.h"

#define MAX_BUCKETS 100000
#define LAST_SECOND INT64_C(253402300799) /* of the year 9999 */
#define DATE_LENGTH (sizeof "2026-01-31" - 1)

static const struct {
    const char *format;    /* of its start, for strftime() */
    const char *modifiers; /* that lead there */
    int64_t length;
} buckets[] = {
    [OBSERVE_BUCKET_HOUR] = {"%Y-%m-%dT%H:00:00Z", "", MS_PER_HOUR},
    [OBSERVE_BUCKET_DAY] = {"%Y-%m-%d", "", MS_PER_DAY},
    [OBSERVE_BUCKET_WEEK] = {"%Y-%m-%d", ", '-6 days', 'weekday 1'", 7 * MS_PER_DAY},
    [OBSERVE_BUCKET_MONTH] = {"%Y-%m-01", "", 31 * MS_PER_DAY},
    [OBSERVE_BUCKET_YEAR] = {"%Y-01-01", "", 366 * MS_PER_DAY},
};

surface_field range_bucket_column(const inquiry *self)
{
    observe_bucket bucket = self->query.bucket;
    oa_str start = oa_str_format(self->arena, "strftime('%s', %s / 1000, 'unixepoch'%s)", buckets[bucket].format,
                                 self->surface->time, buckets[bucket].modifiers);
    return (surface_field){.name = "bucket", .type = SURFACE_TEXT, .sql = start.ptr};
}

static bool parse_time(const inquiry *self, oa_str text, int64_t *time, oa_error *error)
{
    if (text.len < DATE_LENGTH || text.ptr[4] != '-') {
        int64_t ago;
        if (!duration_parse(text, &ago, error))
            return false;
        *time = self->now - ago;
        return true;
    }
    if (text.len > DATE_LENGTH)
        return timestamp_parse(text, time, error);
    return timestamp_parse(oa_str_format(self->arena, "%.*sT00:00:00Z", OA_STR_ARG(text)), time, error) ||
           oa_fail(error, OA_ERROR_INVALID, "\"%.*s\" is not a date", OA_STR_ARG(text));
}

static bool convert_time(const inquiry *self, const oa_json *value, int64_t *time, oa_error *error)
{
    if (value->kind == OA_JSON_STRING)
        return parse_time(self, oa_str_trim(value->string), time, error);
    if (value->kind != OA_JSON_INTEGER)
        return oa_fail(error, OA_ERROR_INVALID, "%s is not a time",
                       oa_json_describe_kinds(value->kind, self->arena).ptr);
    if (value->integer < 0 || value->integer > LAST_SECOND)
        return oa_fail(error, OA_ERROR_INVALID, "as seconds since the Unix epoch, it is not between 1970 and 9999");
    *time = value->integer * MS_PER_SECOND;
    return true;
}

bool range_read_time(inquiry *self, const char *what, const oa_json *value, int64_t *time)
{
    oa_error error;
    if (convert_time(self, value, time, &error))
        return true;
    inquiry_set_error(self, OBSERVE_CODE_INVALID_FILTER, "%s: %s", what, error.message);
    self->envelope.error->hint = OA_STR("write a time as 30d (ago), 2026-01-31 or 2026-01-31T09:30:00Z");
    return false;
}

/* Without likely(), SQLite takes two bounds for a narrow range, and sorts where an index has the groups in order. */
static bool write_bound(inquiry *self, const char *what, const char *sign, const oa_json *value, oa_opt_int *bound)
{
    *bound = (oa_opt_int){.set = value && value->kind != OA_JSON_NULL};
    if (!bound->set)
        return true;
    if (!range_read_time(self, what, value, &bound->value))
        return false;
    oa_buf_printf(&self->sql, " AND likely(%s %s ", self->surface->time, sign);
    inquiry_bind(self, sql_from_int(bound->value));
    oa_buf_putc(&self->sql, ')');
    return true;
}

bool range_write(inquiry *self)
{
    const observe_time_range *range = self->query.time_range;
    oa_opt_int since, until;
    if (!range)
        return true;
    if (!write_bound(self, "since", ">=", range->since, &since) ||
        !write_bound(self, "until", "<", range->until, &until))
        return false;
    if (since.set && until.set && since.value > until.value)
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "the range ends (%s) before it begins (%s)",
                            timestamp_format(until.value, self->arena).ptr,
                            timestamp_format(since.value, self->arena).ptr);
    int64_t span = since.set ? (until.set ? until.value : self->now) - since.value : 0;
    if (self->query.bucket && span / buckets[self->query.bucket].length > MAX_BUCKETS)
        return inquiry_fail(self, OBSERVE_CODE_RANGE_TOO_LARGE,
                            "the range spans more than %d buckets: shorten it, or take a larger bucket", MAX_BUCKETS);
    return true;
}
