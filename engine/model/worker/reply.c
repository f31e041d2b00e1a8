#include "engine/model/worker/reply.h"

#include "engine/model/worker/dialog.h"

#include <ctype.h>

#define MAX_GAP_BETWEEN_CALLS 4

reply_reader reply_reader_start(bool has_tools, oa_arena *arena)
{
    return (reply_reader){
        .has_tools = has_tools,
        .reasoning = {.held = {.arena = arena}},
        .text = {.arena = arena},
        .call = {.arena = arena},
    };
}

static oa_str untaken(reply_reader *self)
{
    return oa_str_slice(oa_buf_str(&self->text), self->text_taken, self->text.len);
}

static size_t without_last_spaces(oa_str text, size_t length)
{
    while (length > 0 && isspace((unsigned char)text.ptr[length - 1]))
        length--;
    return length;
}

static const char *find(oa_str text, const char *tag)
{
    return memmem(text.ptr, text.len, tag, strlen(tag));
}

/* `written` ends with `piece`, and holds the opening tag at `tag`. Whatever the piece has after the tag is dropped. */
static oa_str open_call(reply_reader *self, oa_str written, const char *tag, oa_str piece)
{
    size_t surplus = (size_t)(written.ptr + written.len - tag) - strlen(CALL_OPEN);
    self->state = REPLY_IN_CALL;
    self->call.len = 0;
    return oa_str_format(self->call.arena, "%.*s\n", (int)(piece.len - surplus), piece.ptr);
}

/* A closing tag without a call is a small model's way to say that it has finished. */
static void read_text(reply_reader *self, oa_str piece, oa_str *instead)
{
    reasoning_filter_feed(&self->reasoning, piece, &self->text);
    if (!self->has_tools)
        return;
    oa_str text = untaken(self);
    const char *opening = find(text, CALL_OPEN);
    const char *tag = opening ? opening : find(text, CALL_CLOSE);
    if (!tag)
        return;
    self->text.len = self->text_taken + without_last_spaces(text, (size_t)(tag - text.ptr));
    self->state = REPLY_ENDED;
    if (opening)
        *instead = open_call(self, text, opening, piece);
}

static bool is_among(worker_call_list calls, const worker_call *call)
{
    for (size_t i = 0; i < calls.count; i++)
        if (oa_str_equal(calls.items[i].name, call->name) && oa_json_equal(calls.items[i].arguments, call->arguments))
            return true;
    return false;
}

bool reply_reader_only_repeats(const reply_reader *self, worker_message_list messages)
{
    size_t asked = messages.count;
    while (asked > 0 && messages.items[asked - 1].role == WORKER_MESSAGE_ROLE_TOOL)
        asked--;
    return self->text.len == 0 && self->calls.count == 1 && asked > 0 && asked < messages.count &&
           is_among(messages.items[asked - 1].calls, &self->calls.items[0]);
}

/* The grammar allows a line feed only at the end of a call. */
static bool read_call(reply_reader *self, oa_str piece, oa_str *instead, oa_error *error)
{
    oa_arena *arena = self->call.arena;
    oa_buf_add(&self->call, piece);
    if (!oa_str_ends_with(piece, "\n"))
        return true;
    worker_call call;
    if (!worker_call_decode(oa_buf_str(&self->call), arena, &call, error))
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the model wrote a tool call that cannot be read: %s",
                       error->message);
    bool repeats = is_among(self->calls, &call);
    if (!repeats)
        OA_APPEND(arena, &self->calls, call);
    self->state = repeats || self->calls.count == REPLY_MAX_CALLS ? REPLY_ENDED : REPLY_AFTER_CALL;
    self->call.len = 0;
    *instead = oa_str_format(arena, "%.*s" CALL_CLOSE, OA_STR_ARG(piece));
    return true;
}

/* Only another call may follow. Anything else would be the model making up the result. */
static void read_after_call(reply_reader *self, oa_str piece, oa_str *instead)
{
    oa_buf_add(&self->call, piece);
    oa_str written = oa_buf_str(&self->call);
    size_t gap = strspn(written.ptr, " \n");
    oa_str rest = oa_str_slice(written, gap, written.len);
    if (oa_str_starts_with(rest, CALL_OPEN))
        *instead = open_call(self, written, rest.ptr, piece);
    else if (gap > MAX_GAP_BETWEEN_CALLS || !oa_str_equal(rest, oa_str_slice(OA_STR(CALL_OPEN), 0, rest.len)))
        self->state = REPLY_ENDED;
}

bool reply_reader_feed(reply_reader *self, oa_str piece, oa_str *instead, oa_error *error)
{
    *instead = (oa_str){0};
    if (self->state == REPLY_IN_CALL)
        return read_call(self, piece, instead, error);
    if (self->state == REPLY_IN_TEXT)
        read_text(self, piece, instead);
    else if (self->state == REPLY_AFTER_CALL)
        read_after_call(self, piece, instead);
    return true;
}

void reply_reader_finish(reply_reader *self)
{
    reasoning_filter_finish(&self->reasoning, &self->text);
    self->state = REPLY_ENDED;
}

static size_t without_partial_character(oa_str text)
{
    for (size_t back = 1; back <= 3 && back <= text.len; back++) {
        unsigned char byte = (unsigned char)text.ptr[text.len - back];
        size_t needed = byte >= 0xF0 ? 4 : byte >= 0xE0 ? 3 : 2;
        if ((byte & 0xC0) != 0x80)
            return byte >= 0xC0 && back < needed ? text.len - back : text.len;
    }
    return text.len;
}

static size_t without_partial_tag(oa_str text)
{
    const char *start = memrchr(text.ptr, '<', text.len);
    size_t length = start ? (size_t)(text.ptr + text.len - start) : 0;
    bool may_be_tag = start && (strncmp(start, CALL_OPEN, length) == 0 || strncmp(start, CALL_CLOSE, length) == 0);
    return without_last_spaces(text, may_be_tag ? text.len - length : text.len);
}

oa_str reply_reader_take_text(reply_reader *self)
{
    oa_str text = untaken(self);
    text.len = without_partial_character(text);
    if (self->state == REPLY_IN_TEXT && self->has_tools)
        text.len = without_partial_tag(text);
    self->text_taken += text.len;
    return text;
}
