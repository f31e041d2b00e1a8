/* Money, in integer nanodollars. */
#ifndef ENGINE_PROXY_MONEY_H
#define ENGINE_PROXY_MONEY_H

#include "proxy_types.h"

#define NANOUSD_PER_USD INT64_C(1000000000)

/* Reads dollars, such as "2", "0.25" or "$1.50", exactly. */
bool money_parse(oa_str text, int64_t *nanousd, oa_error *error);

/* Reads "IN,OUT[,CACHE_READ[,CACHE_WRITE]]", each in dollars for a million tokens. */
bool money_parse_prices(oa_str text, proxy_prices *prices, oa_error *error);

/* Such as "$1.50" or "$0.000123", with every digit that counts. */
oa_str money_spell(int64_t nanousd, oa_arena *arena);

/* Rounded up, and at most INT64_MAX. */
int64_t money_cost(const proxy_prices *prices, const proxy_usage *usage);

/* The most that so many tokens can cost, whatever a cache does with them. */
int64_t money_worst_cost(const proxy_prices *prices, int64_t input_tokens, int64_t output_tokens);

/* How many tokens of output `nanousd` buys. */
int64_t money_output_for(const proxy_prices *prices, int64_t nanousd);

#endif
