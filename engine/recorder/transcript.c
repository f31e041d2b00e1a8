#include "engine/recorder/transcript.h"

#include "engine/journal/connection.h"
#include "engine/recorder/internal.h"
#include "engine/recorder/tables.h"

#include <stdlib.h>

typedef struct addend {
    int64_t event;
    int64_t value;
} addend;

typedef struct addends {
    oa_arena arena;
    OA_LIST_OF(addend);
} addends;

/* sum_once(event, value): a turn's tokens count once, however many of its messages are in the group. */
static void collect_addend(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    addends *all = sqlite3_aggregate_context(call, sizeof *all);
    if (!all)
        abort();
    addend next = {sqlite3_value_int64(arguments[0]), sqlite3_value_int64(arguments[1])};
    if (next.value != 0 && (all->count == 0 || all->items[all->count - 1].event != next.event))
        OA_APPEND(&all->arena, all, next);
}

static int by_event(const void *a, const void *b)
{
    int64_t first = ((const addend *)a)->event, second = ((const addend *)b)->event;
    return (first > second) - (first < second);
}

static void sum_addends(sqlite3_context *call)
{
    addends *all = sqlite3_aggregate_context(call, 0);
    int64_t sum = 0;
    if (all && all->count > 0) {
        qsort(all->items, all->count, sizeof(addend), by_event);
        for (size_t i = 0; i < all->count; i++) {
            const addend *next = &all->items[i];
            if ((i == 0 || next->event != next[-1].event) && __builtin_add_overflow(sum, next->value, &sum))
                sum = next->value > 0 ? INT64_MAX : INT64_MIN;
        }
        oa_arena_free(&all->arena);
    }
    sqlite3_result_int64(call, sum);
}

static bool open_transcript(void *context, oa_arena *arena, surface_view *view, oa_error *error)
{
    const recorder_options *options = &((const recorder *)context)->options;
    if (!rack_list_stored(options->home, arena, &view->sources, error))
        return false;
    view->synced_at = oa_some_int(clock_now(options->clock));
    view->db = sql_connect(":memory:", SQLITE_OPEN_READWRITE);
    sql_script(view->db, "PRAGMA temp_store = MEMORY"); /* or a large sort would spill unsealed text to a file */
    if (!sql_settle(view->db, error))
        return false;
    bool is_ready = tables_register(view, options->home, arena) &&
                    sqlite3_create_function(view->db->handle, "sum_once", 2, SQLITE_UTF8, NULL, NULL, collect_addend,
                                            sum_addends) == SQLITE_OK;
    return is_ready || oa_fail(error, OA_ERROR_INTERNAL, "%s", sqlite3_errmsg(view->db->handle));
}

#define MEASURE(field, text, ...)                                                \
    {                                                                            \
        .name = field, .description = text, .type = SURFACE_INTEGER, __VA_ARGS__ \
    }
#define COLUMN(field, kind, text, ...)                                              \
    {                                                                               \
        .name = field, .description = text, .sql = field, .type = kind, __VA_ARGS__ \
    }

static const surface_field measures[] = {
    MEASURE("turns", "Requests to a model, served or refused.", .sql = "count(*) - count(gap)",
            .detail_sql = "count(DISTINCT event) FILTER (WHERE gap IS NULL)"),
    MEASURE("gaps", "Marks where something is missing.", .sql = "count(gap)"),
    MEASURE("input_tokens", "Tokens sent.", .sql = "sum_once(event, input_tokens)"),
    MEASURE("output_tokens", "Tokens received.", .sql = "sum_once(event, output_tokens)"),
};

static const surface_field dimensions[] = {
    COLUMN("rack_id", SURFACE_TEXT, "The rack.", ),
    COLUMN("session_key", SURFACE_TEXT, "The conversation.", .external = true),
    COLUMN("event_id", SURFACE_TEXT, "The turn or gap.", .external = true),
    COLUMN("seq", SURFACE_INTEGER, "Its place in the conversation.", ),
    COLUMN("model", SURFACE_TEXT, "The model that answered, or else the one asked for.", .external = true),
    COLUMN("status", SURFACE_TEXT, "served, or refused:CODE. Null for a gap.", .external = true),
    COLUMN("gap", SURFACE_TEXT, "The kind of gap. Null for a turn.", ),
    COLUMN("message", SURFACE_INTEGER, "A message's place in its turn, from 1.", .detail = true),
    COLUMN("role", SURFACE_TEXT, "system, user, assistant or tool.", .detail = true),
    COLUMN("text", SURFACE_TEXT, "A message, redacted.", .detail = true, .external = true),
};

const surface transcript_surface = {
    .name = "transcript",
    .title = "Transcripts",
    .description = "What agents and models said, from the recorder's racks.",
    .schema_version = 1,
    .from = TABLE_OF_EVENTS,
    .detail_from = TABLE_OF_MESSAGES,
    .time = "ts_ms",
    .measures = measures,
    .measure_count = OA_COUNT(measures),
    .dimensions = dimensions,
    .dimension_count = OA_COUNT(dimensions),
    .open = open_transcript,
};
