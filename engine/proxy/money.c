#include "engine/proxy/money.h"

#include <inttypes.h>

#define PRICED_TOKENS 1000000
#define DECIMALS 9

typedef __int128 wide;

static int64_t narrow(wide value)
{
    return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

static bool read_digits(oa_str digits, int64_t *value)
{
    *value = 0;
    return digits.len == 0 || (digits.ptr[0] != '-' && oa_str_to_int(digits, value));
}

bool money_parse(oa_str text, int64_t *nanousd, oa_error *error)
{
    oa_str whole, fraction = oa_str_trim(text);
    if (oa_str_starts_with(fraction, "$"))
        fraction = oa_str_slice(fraction, 1, fraction.len);
    int64_t dollars, part;
    if (!oa_str_split(&fraction, '.', &whole) || whole.len + fraction.len == 0 || fraction.len > DECIMALS ||
        !read_digits(whole, &dollars) || !read_digits(fraction, &part) || dollars >= INT64_MAX / NANOUSD_PER_USD)
        return oa_fail(error, OA_ERROR_INVALID, "`%.*s` is not a sum of dollars such as 2.50, with at most %d decimals",
                       OA_STR_ARG(oa_utf8_truncate(text, 64)), DECIMALS);
    for (size_t i = fraction.len; i < DECIMALS; i++)
        part *= 10;
    *nanousd = dollars * NANOUSD_PER_USD + part;
    return true;
}

bool money_parse_prices(oa_str text, proxy_prices *prices, oa_error *error)
{
    int64_t values[4] = {0};
    size_t count = 0;
    for (oa_str piece; count < OA_COUNT(values) && oa_str_split(&text, ',', &piece); count++)
        if (!money_parse(piece, &values[count], error))
            return false;
    if (count < 2 || text.ptr)
        return oa_fail(error, OA_ERROR_INVALID,
                       "prices are IN,OUT[,CACHE_READ[,CACHE_WRITE]] in dollars for a million tokens, such as 3,15");
    *prices = (proxy_prices){.input = values[0],
                             .output = values[1],
                             .cache_read = {.set = count > 2, .value = values[2]},
                             .cache_write = {.set = count > 3, .value = values[3]}};
    return true;
}

oa_str money_spell(int64_t nanousd, oa_arena *arena)
{
    int64_t part = nanousd % NANOUSD_PER_USD;
    int decimals = DECIMALS;
    for (; decimals > 2 && part % 10 == 0; decimals--)
        part /= 10;
    return oa_str_format(arena, "$%" PRId64 ".%0*" PRId64, nanousd / NANOUSD_PER_USD, decimals, part);
}

static int64_t or_input(const proxy_prices *prices, oa_opt_int price)
{
    return price.set ? price.value : prices->input;
}

int64_t money_cost(const proxy_prices *prices, const proxy_usage *usage)
{
    wide fresh = (wide)usage->input_tokens - usage->cache_read_tokens - usage->cache_write_tokens;
    wide sum = fresh * prices->input + (wide)usage->output_tokens * prices->output +
               (wide)usage->cache_read_tokens * or_input(prices, prices->cache_read) +
               (wide)usage->cache_write_tokens * or_input(prices, prices->cache_write);
    return narrow((sum + PRICED_TOKENS - 1) / PRICED_TOKENS);
}

int64_t money_worst_cost(const proxy_prices *prices, int64_t input_tokens, int64_t output_tokens)
{
    proxy_prices dearest = {.input = prices->input, .output = prices->output};
    if (or_input(prices, prices->cache_read) > dearest.input)
        dearest.input = prices->cache_read.value;
    if (or_input(prices, prices->cache_write) > dearest.input)
        dearest.input = prices->cache_write.value;
    return money_cost(&dearest, &(proxy_usage){.input_tokens = input_tokens, .output_tokens = output_tokens});
}

int64_t money_output_for(const proxy_prices *prices, int64_t nanousd)
{
    return prices->output > 0 ? narrow((wide)nanousd * PRICED_TOKENS / prices->output) : INT64_MAX;
}
