#include "engine/archive/read/usage.h"

#include <stdlib.h>

#define LARGEST_SESSIONS 20

typedef enum grouping {
    BY_MODEL,
    BY_ORIGIN,
    BY_DAY,
    BY_SESSION,
    BY_PRICING,
    GROUPING_COUNT,
} grouping;

/* What one model used in one session on one day, and its key in each grouping. */
typedef struct slice {
    oa_str keys[GROUPING_COUNT];
    browse_spend spend;
} slice;

typedef struct slice_list {
    OA_LIST_OF(slice);
} slice_list;

/* A source may claim any number of tokens. */
static int64_t plus(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static slice read_slice(sql_row *row, const browse_prices *prices, oa_arena *arena)
{
    browse_tokens tokens = {
        .input_tokens = sql_int(row, 5),
        .output_tokens = sql_int(row, 6),
        .cached_input_tokens = sql_int(row, 7),
        .cache_write_tokens = sql_int(row, 8),
        .reasoning_output_tokens = sql_int(row, 9),
    };
    tokens.total_tokens = plus(plus(tokens.input_tokens, tokens.output_tokens),
                               plus(tokens.cached_input_tokens, tokens.cache_write_tokens));
    slice part = {.spend = {.replies = sql_int(row, 4), .usage = tokens}};
    for (grouping key = BY_MODEL; key <= BY_SESSION; key++)
        part.keys[key] = sql_text(row, (int)key, arena);
    oa_opt_number cost = prices_cost(prices, part.keys[BY_MODEL], &tokens);
    part.keys[BY_PRICING] = cost.set ? OA_STR("priced") : OA_STR("unpriced");
    part.spend.usd = cost.value;
    part.spend.unpriced_tokens = cost.set ? 0 : tokens.total_tokens;
    return part;
}

static slice_list read_slices(sql *db, int64_t first, int64_t last, oa_str origin, const browse_prices *prices,
                              oa_arena *arena)
{
    slice_list slices = {0};
    sql_row *row =
        sql_query(db,
                  "SELECT coalesce(u.model, 'unknown'), s.origin,"
                  " coalesce(date(coalesce(m.time, s.updated_at) / 1000, 'unixepoch'), 'unknown'), s.public_id,"
                  " count(*), total(input_tokens), total(output_tokens), total(cache_read_tokens),"
                  " total(cache_write_tokens), total(reasoning_tokens)"
                  " FROM usage u JOIN messages m ON m.id = u.message JOIN sessions s ON s.id = u.session"
                  " WHERE u.message BETWEEN ? AND ? AND s.origin = coalesce(?, s.origin) GROUP BY s.id, 1, 3",
                  first, last, origin);
    while (sql_next(row))
        OA_APPEND(arena, &slices, read_slice(row, prices, arena));
    return slices;
}

static void add(browse_spend *sum, const browse_spend *part)
{
    sum->replies += part->replies;
    sum->usd += part->usd;
    sum->unpriced_tokens = plus(sum->unpriced_tokens, part->unpriced_tokens);
    browse_tokens *tokens = &sum->usage;
    tokens->input_tokens = plus(tokens->input_tokens, part->usage.input_tokens);
    tokens->output_tokens = plus(tokens->output_tokens, part->usage.output_tokens);
    tokens->cached_input_tokens = plus(tokens->cached_input_tokens, part->usage.cached_input_tokens);
    tokens->cache_write_tokens = plus(tokens->cache_write_tokens, part->usage.cache_write_tokens);
    tokens->reasoning_output_tokens = plus(tokens->reasoning_output_tokens, part->usage.reasoning_output_tokens);
    tokens->total_tokens = plus(tokens->total_tokens, part->usage.total_tokens);
}

static browse_spend sum_of(slice_list slices)
{
    browse_spend sum = {0};
    for (size_t i = 0; i < slices.count; i++)
        add(&sum, &slices.items[i].spend);
    return sum;
}

static int compare_keys(const void *a, const void *b)
{
    return oa_str_compare(((const browse_spend *)a)->key, ((const browse_spend *)b)->key);
}

static int compare_sizes(const void *a, const void *b)
{
    int64_t first = ((const browse_spend *)a)->usage.total_tokens;
    int64_t second = ((const browse_spend *)b)->usage.total_tokens;
    return first != second ? (first < second) - (first > second) : compare_keys(a, b);
}

/* Days come in order, and the rest largest first. */
static browse_spends group(slice_list slices, grouping by, oa_arena *arena)
{
    browse_spends groups = {.items = OA_NEW_ARRAY(arena, browse_spend, slices.count + 1)};
    for (size_t i = 0; i < slices.count; i++) {
        groups.items[i] = slices.items[i].spend;
        groups.items[i].key = slices.items[i].keys[by];
    }
    qsort(groups.items, slices.count, sizeof(browse_spend), compare_keys);
    for (size_t i = 0; i < slices.count; i++) {
        if (groups.count > 0 && compare_keys(&groups.items[groups.count - 1], &groups.items[i]) == 0)
            add(&groups.items[groups.count - 1], &groups.items[i]);
        else
            groups.items[groups.count++] = groups.items[i];
    }
    if (by != BY_DAY)
        qsort(groups.items, groups.count, sizeof(browse_spend), compare_sizes);
    return groups;
}

browse_cost usage_of_session(sql *db, session_name session, const browse_prices *prices, oa_arena *arena)
{
    slice_list slices =
        read_slices(db, ARCHIVE_FIRST_ID(session.id), ARCHIVE_LAST_ID(session.id), (oa_str){0}, prices, arena);
    browse_spend sum = sum_of(slices);
    return (browse_cost){
        .session_id = session.public_id,
        .usage = sum.usage,
        .total_usd = sum.usd,
        .unpriced_tokens = sum.unpriced_tokens,
        .models = group(slices, BY_MODEL, arena),
    };
}

static browse_origin_usage_list list_origins(sql *db, oa_str origin, browse_spends spends, oa_arena *arena)
{
    browse_origin_usage_list origins = {0};
    sql_row *row = sql_query(
        db, "SELECT origin, count(*), sum(words) FROM sessions WHERE origin = coalesce(?, origin) GROUP BY 1", origin);
    while (sql_next(row)) {
        browse_origin_usage usage = {
            .origin = sql_text(row, 0, arena), .session_count = sql_int(row, 1), .transcript_words = sql_int(row, 2)};
        for (size_t i = 0; i < spends.count; i++) {
            if (!oa_str_equal(spends.items[i].key, usage.origin))
                continue;
            usage.model_rollup_usage = spends.items[i].usage;
            usage.catalog_api_equivalent_usd = spends.items[i].usd;
        }
        OA_APPEND(arena, &origins, usage);
    }
    return origins;
}

static browse_spends largest_sessions(sql *db, slice_list slices, oa_arena *arena)
{
    browse_spends sessions = group(slices, BY_SESSION, arena);
    sessions.count = sessions.count < LARGEST_SESSIONS ? sessions.count : LARGEST_SESSIONS;
    for (size_t i = 0; i < sessions.count; i++) {
        sql_row *row = sql_first(db, "SELECT title FROM sessions WHERE public_id = ?", sessions.items[i].key);
        sessions.items[i].title = row ? sql_text(row, 0, arena) : (oa_str){0};
    }
    return sessions;
}

browse_usage_report usage_report(sql *db, oa_str origin, bool in_full, const browse_prices *prices, oa_arena *arena)
{
    slice_list slices = read_slices(db, 0, INT64_MAX, origin, prices, arena);
    browse_spend sum = sum_of(slices);
    browse_usage_report report = {
        .model_rollup_usage = sum.usage,
        .catalog_api_equivalent_usd = sum.usd,
        .origins = list_origins(db, origin, group(slices, BY_ORIGIN, arena), arena),
        .pricing_lanes = group(slices, BY_PRICING, arena),
        .models = group(slices, BY_MODEL, arena),
    };
    if (in_full) {
        report.days = group(slices, BY_DAY, arena);
        report.sessions = largest_sessions(db, slices, arena);
    }
    return report;
}
