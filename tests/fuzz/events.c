/* Server-sent events: cutting them, metering them and assembling a reply. How the bytes arrive makes no difference. */
#include "engine/model/upstream/events.h"
#include "engine/proxy/meter.h"
#include "engine/proxy/record/reply.h"
#include "tests/fuzz/fuzz.h"

typedef struct listener {
    oa_buf heard;
    meter meters[DIALECT_ANTHROPIC + 1];
} listener;

void fuzz_open(oa_arena *arena)
{
    (void)arena;
}

static bool hear(void *context, oa_str data, bool is_error, oa_error *error)
{
    listener *self = context;
    oa_buf_printf(&self->heard, "%d %zu ", is_error, data.len);
    oa_buf_add(&self->heard, data);
    const oa_json *event = oa_json_parse(data, self->heard.arena, error);
    for (size_t i = 0; event && i < OA_COUNT(self->meters); i++)
        meter_read(&self->meters[i], event);
    return true;
}

static listener read_in_pieces(oa_str input, size_t piece, oa_arena *arena)
{
    listener self = {.heard = {.arena = arena}};
    for (size_t i = 0; i < OA_COUNT(self.meters); i++)
        self.meters[i].dialect = (dialect)i;
    oa_error error;
    event_reader reader;
    event_reader_init(&reader, arena, hear, &self);
    bool is_reading = true;
    for (size_t at = 0; is_reading && at < input.len; at += piece)
        is_reading = event_reader_feed(
            &reader, oa_str_slice(input, at, at + piece < input.len ? at + piece : input.len), &error);
    if (is_reading)
        event_reader_finish(&reader, &error);
    return self;
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    listener whole = read_in_pieces(input, input.len, arena);
    listener trickled = read_in_pieces(input, 1, arena);
    fuzz_require(oa_str_equal(oa_buf_str(&whole.heard), oa_buf_str(&trickled.heard)), "pieces do not matter");
    bool is_metered = false;
    for (size_t i = 0; i < OA_COUNT(whole.meters); i++) {
        proxy_usage usage;
        if (meter_total(&whole.meters[i], &usage)) {
            is_metered = true;
            fuzz_require(usage.input_tokens >= 0 && usage.output_tokens >= 0, "no reply earns a refund");
        }
        reply_assemble((dialect)i, input, arena, &(host_recorder_turn_event){0});
    }
    return is_metered;
}
