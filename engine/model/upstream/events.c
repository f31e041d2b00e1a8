#include "engine/model/upstream/events.h"

static bool dispatch(event_reader *reader, oa_error *error)
{
    oa_str data = oa_str_trim(oa_buf_str(&reader->data));
    bool is_error = reader->is_error;
    reader->data.len = 0;
    reader->is_error = false;
    return data.len == 0 || reader->on_event(reader->context, data, is_error, error);
}

static void add_data(event_reader *reader, oa_str line)
{
    oa_buf_add(&reader->data, line);
    oa_buf_putc(&reader->data, '\n');
}

/* A comment is a field without a name. Older builds of llama-server put a failure in a field called `error`. */
static void read_field(event_reader *reader, oa_str line)
{
    oa_str name;
    oa_str_split(&line, ':', &name);
    if (oa_str_is(name, "data") || oa_str_is(name, "error"))
        add_data(reader, line);
    if (oa_str_is(name, "error") || (oa_str_is(name, "event") && oa_str_is(oa_str_trim(line), "error")))
        reader->is_error = true;
}

static bool read_line(void *context, oa_str line, oa_error *error)
{
    event_reader *reader = context;
    if (reader->framing == EVENTS_UNDECIDED) {
        line = oa_str_trim(oa_str_skip_bom(line));
        if (line.len > 0)
            reader->framing = line.ptr[0] == '{' ? EVENTS_PLAIN_JSON : EVENTS_STREAM;
    }
    if (reader->framing == EVENTS_PLAIN_JSON)
        add_data(reader, line);
    else if (line.len > 0)
        read_field(reader, line);
    else
        return dispatch(reader, error);
    return true;
}

void event_reader_init(event_reader *reader, oa_arena *arena, event_handler *on_event, void *context)
{
    *reader = (event_reader){
        .lines = {.partial = {.arena = arena}, .max_line = SIZE_MAX, .on_line = read_line, .context = reader},
        .data = {.arena = arena},
        .on_event = on_event,
        .context = context,
    };
}

bool event_reader_feed(event_reader *reader, oa_str bytes, oa_error *error)
{
    return oa_lines_feed(&reader->lines, bytes, error);
}

bool event_reader_finish(event_reader *reader, oa_error *error)
{
    return oa_lines_finish(&reader->lines, error) && dispatch(reader, error);
}
