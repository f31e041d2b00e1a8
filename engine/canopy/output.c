#include "engine/canopy/output.h"

#include "engine/base/secret.h"
#include "engine/canopy/store.h"

#define MAX_LINE ((size_t)16 << 20)
#define MAX_EVENTS 10000
#define MAX_EVENT_SIZE ((size_t)16 << 10)

/* A call's arguments may be a whole file. Past the limit they become the start of their text. */
static const oa_json *shorten(host_turn_event event, oa_arena *arena)
{
    oa_json start = {.kind = OA_JSON_STRING};
    if (event.which == HOST_TURN_EVENT_IS_TOOL_CALL) {
        oa_str arguments = oa_json_text(event.tool_call.args, arena);
        start.string = oa_utf8_truncate(arguments, MAX_EVENT_SIZE);
        if (start.string.len < arguments.len)
            event.tool_call.args = &start;
    }
    return host_turn_event_to_json(&event, arena);
}

static void journal_event(void *context, const host_turn_event *event)
{
    leg_output *self = context;
    const oa_json *value = ++self->events <= MAX_EVENTS ? shorten(*event, &self->scratch) : NULL;
    if (!value || oa_json_text(value, &self->scratch).len > 8 * MAX_EVENT_SIZE)
        return;
    if (!self->db)
        self->db = journal_write(self->parts->journal);
    canopy_store_append(
        self->db, self->task->task,
        (canopy_event){.type = CANOPY_EVENT_TYPE_LEG_EVENT, .ts_ms = clock_now(self->parts->clock), .event = value});
}

static bool read_line(void *context, oa_str line, oa_error *error)
{
    leg_output *self = context;
    oa_error not_json;
    oa_arena_reset(&self->scratch);
    const oa_json *value = oa_json_parse(secret_hide(line, self->token, &self->scratch), &self->scratch, &not_json);
    if (value)
        harness_of(self->task->harness)->read(&self->reader, value, &self->scratch);
    else if (line.len > 0)
        leg_output_add_errors(self, oa_str_format(&self->scratch, "%.*s\n", OA_STR_ARG(line)));
    return self->events <= MAX_EVENTS || oa_fail(error, OA_ERROR_TOO_LARGE, "it sent over %d events", MAX_EVENTS);
}

void leg_output_init(leg_output *self, const canopy_parts *parts, const canopy_task *task, oa_str token)
{
    *self = (leg_output){
        .parts = parts,
        .task = task,
        .token = token,
        .reader = {.on_event = journal_event, .context = self},
        .lines = {.partial.arena = &self->reader.arena, .max_line = MAX_LINE, .on_line = read_line, .context = self},
    };
}

void leg_output_free(leg_output *self)
{
    harness_reader_free(&self->reader);
    oa_arena_free(&self->scratch);
}

bool leg_output_add(leg_output *self, oa_str bytes, oa_error *error)
{
    bool added = bytes.len > 0 ? oa_lines_feed(&self->lines, bytes, error) : oa_lines_finish(&self->lines, error);
    sql *db = self->db;
    self->db = NULL;
    return (!db || journal_end(db, error)) && added;
}

void leg_output_add_errors(leg_output *self, oa_str bytes)
{
    if (bytes.len > OUTPUT_KEPT_ERRORS)
        bytes = oa_str_slice(bytes, bytes.len - OUTPUT_KEPT_ERRORS, bytes.len);
    size_t room = OUTPUT_KEPT_ERRORS - bytes.len, kept = self->error_length < room ? self->error_length : room;
    memmove(self->errors, self->errors + self->error_length - kept, kept);
    memcpy(self->errors + kept, bytes.ptr, bytes.len);
    self->error_length = kept + bytes.len;
}

oa_str leg_output_errors(const leg_output *self, oa_arena *arena)
{
    return secret_hide(oa_str_trim((oa_str){self->errors, self->error_length}), self->token, arena);
}
