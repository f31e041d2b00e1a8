/* The archive's query language, as a search and as a query of units. */
#include "engine/archive/find/find.h"
#include "engine/archive/query/units.h"
#include "engine/engine.h"
#include "tests/fuzz/fuzz.h"

static engine *host;

void fuzz_open(oa_arena *arena)
{
    host = fuzz_engine(arena);
}

static bool is_accepted(bool succeeded, const query_error *error)
{
    fuzz_require(succeeded || error->cause.kind != OA_ERROR_INTERNAL, error->cause.message);
    return succeeded;
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    /* Nothing else gets past a request's binding. */
    if (!oa_utf8_is_valid(input))
        return false;
    query_error error;
    search_search_sessions_reply hits;
    find_request search = {.archive = host->archive, .query = input, .limit = 5};
    bool finds = is_accepted(find_sessions(&search, arena, &hits, &error), &error);
    search_query_units_reply page;
    units_request units = {.expression = input, .limit = 5};
    return is_accepted(units_query(host->archive, &units, arena, &page, &error), &error) || finds;
}
