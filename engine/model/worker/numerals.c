#include "engine/model/worker/numerals.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#define LARGEST INT64_C(9999999999999999)

typedef struct range {
    int64_t low;
    int64_t high;
} range;

/* Adds an alternative for each run from `low` to `high` that is some fixed digits, a digit in a range, and free ones.
 */
static void add_runs(oa_buf *out, const char *sign, int64_t low, int64_t high, const char *ending)
{
    while (low <= high) {
        int free_digits = 0;
        int64_t step = 1;
        for (; low > 0 && low % (step * 10) == 0 && low + step * 10 - 1 <= high; free_digits++)
            step *= 10;
        int64_t fixed = low / step / 10, first = low / step % 10;
        int64_t count = MIN(10 - first, (high - low + 1) / step);
        oa_buf_printf(out, "%s\"%s%.0" PRId64 "\" [%" PRId64 "-%" PRId64 "]", out->len > 1 ? " | " : "", sign, fixed,
                      first, first + count - 1);
        if (free_digits > 0)
            oa_buf_printf(out, " [0-9]{%d}", free_digits);
        oa_buf_puts(out, ending);
        low += count * step;
    }
}

static void add_integers(oa_buf *out, range bounds, const char *ending)
{
    add_runs(out, "", MAX(bounds.low, 0), bounds.high, ending);
    add_runs(out, "-", MAX(-bounds.high, 1), -bounds.low, ending);
}

static long double keyword_or(const oa_json *schema, const char *keyword, long double fallback)
{
    const oa_json *value = oa_json_get(schema, keyword);
    return oa_json_is(value, OA_JSON_NUMERIC) ? oa_json_numeric(value) : fallback;
}

static bool read_range(const oa_json *schema, range *bounds)
{
    long double low = fmaxl(ceill(keyword_or(schema, "minimum", -INFINITY)),
                            floorl(keyword_or(schema, "exclusiveMinimum", -INFINITY)) + 1);
    long double high = fminl(floorl(keyword_or(schema, "maximum", INFINITY)),
                             ceill(keyword_or(schema, "exclusiveMaximum", INFINITY)) - 1);
    low = fmaxl(low, -LARGEST);
    high = fminl(high, LARGEST);
    if (low > high || (low == -LARGEST && high == LARGEST))
        return false;
    *bounds = (range){(int64_t)low, (int64_t)high};
    return true;
}

const char *numerals_for_integer(const oa_json *schema, oa_arena *arena)
{
    range bounds;
    if (!read_range(schema, &bounds))
        return NULL;
    oa_buf out = {.arena = arena};
    oa_buf_putc(&out, '(');
    add_integers(&out, bounds, "");
    oa_buf_putc(&out, ')');
    return oa_buf_str(&out).ptr;
}

static bool is_whole(const oa_json *schema, const char *keyword)
{
    long double bound = keyword_or(schema, keyword, 0);
    return bound == floorl(bound);
}

const char *numerals_for_number(const oa_json *schema, oa_arena *arena)
{
    static const char fraction[] = " \".\" [0-9]{1,16}";
    range bounds;
    if (!is_whole(schema, "minimum") || !is_whole(schema, "maximum") || oa_json_get(schema, "exclusiveMinimum") ||
        oa_json_get(schema, "exclusiveMaximum") || !read_range(schema, &bounds))
        return NULL;
    oa_buf out = {.arena = arena};
    oa_buf_putc(&out, '(');
    add_integers(&out, bounds, " \".0\"?");
    add_runs(&out, "", MAX(bounds.low, 0), bounds.high - 1, fraction);
    add_runs(&out, "-", MAX(-bounds.high, 0), -bounds.low - 1, fraction);
    oa_buf_putc(&out, ')');
    return oa_buf_str(&out).ptr;
}
