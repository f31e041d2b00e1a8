#include "engine/archive/read/prices.h"

#include "engine/base/toml.h"
#include "oa/file.h"

#define TOKENS_PER_PRICE 1e6
#define LEAST_DATE_DIGITS 8

/* List prices of December 2026 for prompts of ordinary length, in dollars per million tokens. */
static const struct {
    const char *models; /* with spaces between */
    double input;
    double output;
    double cache_read;
    double cache_write;
} list_prices[] = {
    {"claude-haiku-4-5", 1, 5, 0.1, 1.25},
    {"claude-sonnet-4 claude-sonnet-4-5 claude-sonnet-4-6", 3, 15, 0.3, 3.75},
    {"claude-sonnet-5", 2, 10, 0.2, 2.5},
    {"claude-opus-4 claude-opus-4-1", 15, 75, 1.5, 18.75},
    {"claude-opus-4-5 claude-opus-4-6 claude-opus-4-7 claude-opus-4-8 claude-opus-5", 5, 25, 0.5, 6.25},
    {"gemini-2.5-flash", 0.3, 2.5, 0.03, 0.3},
    {"gemini-2.5-pro", 1.25, 10, 0.125, 1.25},
    {"gemini-3-flash-preview", 0.5, 3, 0.05, 0.5},
    {"gemini-3.1-pro-preview", 2, 12, 0.2, 2},
    {"gpt-4.1 o3", 2, 8, 0.5, 2},
    {"gpt-4o", 2.5, 10, 1.25, 2.5},
    {"gpt-5-mini gpt-5.1-codex-mini", 0.25, 2, 0.025, 0.25},
    {"gpt-5 gpt-5-codex gpt-5.1 gpt-5.1-codex gpt-5.1-codex-max", 1.25, 10, 0.125, 1.25},
    {"gpt-5.2 gpt-5.2-codex gpt-5.3-codex", 1.75, 14, 0.175, 1.75},
    {"gpt-5.4", 2.5, 15, 0.25, 2.5},
    {"gpt-5.5", 5, 30, 0.5, 5},
    {"gpt-5.6", 5, 30, 0.5, 6.25},
    {"o4-mini", 1.1, 4.4, 0.275, 1.1},
};

static bool read_own(const char *path, oa_arena *arena, browse_prices *prices, oa_error *error)
{
    oa_str text;
    if (!oa_file_read(path, TOML_MAX_BYTES, arena, &text, error))
        return error->kind == OA_ERROR_NOT_FOUND;
    return toml_decode(&browse_prices_descriptor, text, path, arena, prices, error);
}

bool prices_load(const char *home, oa_arena *arena, browse_prices *prices, oa_error *error)
{
    oa_error fault;
    *prices = (browse_prices){0};
    if (!read_own(oa_str_format(arena, "%s/" PRICES_FILE, home).ptr, arena, prices, &fault))
        return oa_fail(error, OA_ERROR_CONFLICT, "%s; a price starts with its model in quotes, as in [\"gpt-5.4\"]",
                       fault.message);
    for (size_t i = 0; i < OA_COUNT(list_prices); i++) {
        browse_price price = {
            .input = list_prices[i].input,
            .output = list_prices[i].output,
            .cache_read = oa_some_number(list_prices[i].cache_read),
            .cache_write = oa_some_number(list_prices[i].cache_write),
        };
        for (oa_str rest = oa_cstr(list_prices[i].models), model; oa_str_split(&rest, ' ', &model);)
            OA_APPEND(arena, &prices->extra, (browse_price_entry){.key = model, .value = price});
    }
    return true;
}

/* A dated snapshot, such as NAME-20250929, costs what NAME does. Any other suffix makes another model. */
static bool names_model(oa_str name, oa_str model)
{
    oa_str date = oa_str_slice(model, name.len, model.len);
    size_t digits = 0;
    for (size_t i = 0; i < date.len; i++)
        digits += date.ptr[i] >= '0' && date.ptr[i] <= '9';
    return oa_str_equal(name, oa_str_slice(model, 0, name.len)) &&
           (date.len == 0 || (oa_str_starts_with(date, "-20") && digits >= LEAST_DATE_DIGITS));
}

static double or_else(oa_opt_number price, double fallback)
{
    return price.set ? price.value : fallback;
}

oa_opt_number prices_cost(const browse_prices *prices, oa_str model, const browse_tokens *tokens)
{
    for (size_t i = 0; i < prices->extra.count; i++) {
        const browse_price *price = &prices->extra.items[i].value;
        if (names_model(prices->extra.items[i].key, model))
            return oa_some_number(((double)tokens->input_tokens * price->input +
                                   (double)tokens->output_tokens * price->output +
                                   (double)tokens->cached_input_tokens * or_else(price->cache_read, price->input) +
                                   (double)tokens->cache_write_tokens * or_else(price->cache_write, price->input)) /
                                  TOKENS_PER_PRICE);
    }
    return (oa_opt_number){0};
}
