/* The three reducers. */
#include "engine/workflow/run/channel.h"

/* No run has steps enough to add these up to infinity, which JSON cannot hold. */
#define MAX_ADDEND 1e100

void channel_init(channel *self, const ensemble_channel *declared)
{
    *self = (channel){.declared = declared, .value = {.kind = OA_JSON_STRING, .string = OA_STR("")}};
    if (declared->reduce == ENSEMBLE_REDUCER_APPEND)
        self->value = (oa_json){.kind = OA_JSON_ARRAY};
    else if (declared->reduce == ENSEMBLE_REDUCER_SUM)
        self->value = (oa_json){.kind = OA_JSON_INTEGER};
}

static const oa_json *number_in(oa_str output, oa_arena *arena)
{
    oa_error ignored;
    const oa_json *value = oa_json_parse(output, arena, &ignored);
    if (!oa_json_is(value, OA_JSON_NUMERIC))
        return NULL;
    return oa_json_numeric(value) >= -MAX_ADDEND && oa_json_numeric(value) <= MAX_ADDEND ? value : NULL;
}

bool channel_accepts(const channel *self, oa_str output, oa_arena *arena, oa_error *error)
{
    if (self->declared->reduce != ENSEMBLE_REDUCER_SUM || number_in(output, arena))
        return true;
    return oa_fail(error, OA_ERROR_INVALID, "the channel \"%.*s\" sums numbers up to 1e100, and \"%.*s\" is not one",
                   OA_STR_ARG(self->declared->name), OA_STR_ARG(oa_utf8_truncate(output, 80)));
}

static oa_json add(const oa_json *a, const oa_json *b)
{
    oa_json sum = {.kind = OA_JSON_INTEGER};
    if (a->kind == OA_JSON_INTEGER && b->kind == OA_JSON_INTEGER &&
        !__builtin_add_overflow(a->integer, b->integer, &sum.integer))
        return sum;
    return (oa_json){.kind = OA_JSON_NUMBER, .number = {.value = (double)(oa_json_numeric(a) + oa_json_numeric(b))}};
}

void channel_write(channel *self, oa_str output, oa_arena *arena)
{
    oa_json text = {.kind = OA_JSON_STRING, .string = output};
    if (self->declared->reduce == ENSEMBLE_REDUCER_APPEND) {
        OA_APPEND(arena, &self->appended, text);
        self->value.array = (oa_json_array){self->appended.items, self->appended.count};
    } else if (self->declared->reduce == ENSEMBLE_REDUCER_SUM) {
        self->value = add(&self->value, number_in(output, arena));
    } else {
        self->value = text;
    }
}

oa_str channel_preview(const channel *self, size_t limit, oa_arena *arena)
{
    if (self->value.kind == OA_JSON_STRING)
        return oa_utf8_truncate(self->value.string, limit);
    if (self->value.kind != OA_JSON_ARRAY)
        return oa_json_text(&self->value, arena);
    oa_buf lines = {.arena = arena};
    for (size_t i = 0; i < self->appended.count && lines.len <= limit; i++) {
        if (i > 0)
            oa_buf_putc(&lines, '\n');
        oa_buf_add(&lines, oa_str_slice(self->appended.items[i].string, 0, limit + 1));
    }
    return oa_utf8_truncate(oa_buf_str(&lines), limit);
}
