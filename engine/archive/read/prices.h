/* What tokens would cost at the providers' API prices. */
#ifndef ENGINE_ARCHIVE_READ_PRICES_H
#define ENGINE_ARCHIVE_READ_PRICES_H

#include "browse_types.h"

/* In the home: the user's own prices, which go before those that are built in. */
#define PRICES_FILE "prices.toml"

/* A file that cannot be used is OA_ERROR_CONFLICT. */
bool prices_load(const char *home, oa_arena *arena, browse_prices *prices, oa_error *error);

/* In dollars. It is unset for a model without a price. */
oa_opt_number prices_cost(const browse_prices *prices, oa_str model, const browse_tokens *tokens);

#endif
