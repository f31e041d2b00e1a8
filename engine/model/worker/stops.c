#include "engine/model/worker/stops.h"

#include <sys/param.h>

/* Where the first stop starts, or the length of the text. Unless `whole`, one that the text breaks off counts. */
static size_t find_stop(oa_str_list stops, oa_str text, bool whole, oa_str *found)
{
    for (size_t at = 0; at < text.len; at++) {
        for (size_t i = 0; i < stops.count; i++) {
            oa_str stop = stops.items[i];
            size_t length = MIN(stop.len, text.len - at);
            if (length > 0 && (!whole || length == stop.len) && memcmp(text.ptr + at, stop.ptr, length) == 0) {
                *found = stop;
                return at;
            }
        }
    }
    return text.len;
}

oa_str stop_filter_feed(stop_filter *self, oa_str piece, bool is_last)
{
    if (self->stopped_by.ptr)
        return OA_STR("");
    oa_buf_add(&self->text, piece);
    oa_str held = oa_str_slice(oa_buf_str(&self->text), self->passed, self->text.len);
    size_t length = find_stop(self->stops, held, true, &self->stopped_by);
    if (!self->stopped_by.ptr && !is_last)
        length = find_stop(self->stops, held, false, &(oa_str){0});
    self->passed += length;
    return oa_str_slice(held, 0, length);
}
