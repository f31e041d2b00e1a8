/* The plane's errors. */
#include "engine/observe/inquiry.h"
#include "engine/text/text.h"

#define QUOTED_BYTES 100

host_observe_envelope observe_refusal(observe_code code, const char *message, oa_arena *arena)
{
    static const oa_json no_data = {.kind = OA_JSON_NULL};
    host_observe_envelope_error *error = OA_NEW(arena, host_observe_envelope_error);
    error->code = observe_code_name(code);
    error->message = oa_str_copy(arena, oa_cstr(message));
    return (host_observe_envelope){.data = &no_data, .error = error};
}

void inquiry_set_error(inquiry *self, observe_code code, const char *format, ...)
{
    oa_buf message = {.arena = self->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&message, format, arguments);
    va_end(arguments);
    host_observe_envelope refusal = observe_refusal(code, oa_buf_str(&message).ptr, self->arena);
    self->envelope.data = refusal.data;
    self->envelope.error = refusal.error;
}

static void add_names(oa_buf *out, oa_str_list names)
{
    for (size_t i = 0; i < names.count; i++)
        oa_buf_printf(out, "%s%.*s", i == 0 ? "" : i + 1 < names.count ? ", " : " or ", OA_STR_ARG(names.items[i]));
}

bool inquiry_fail_unknown(inquiry *self, observe_code code, const char *what, oa_str name, oa_str_list known)
{
    inquiry_set_error(self, code, "there is no %s \"%.*s\"", what, OA_STR_ARG(oa_utf8_truncate(name, QUOTED_BYTES)));
    oa_str_list *suggested = &self->envelope.error->did_you_mean;
    oa_str nearest = text_nearest(name, known);
    if (nearest.ptr)
        OA_APPEND(self->arena, suggested, nearest);
    bool lists_all = !nearest.ptr || code == OBSERVE_CODE_UNKNOWN_QUESTION; /* as the contract asks */
    for (size_t i = 0; lists_all && i < known.count; i++)
        if (known.items[i].ptr != nearest.ptr)
            OA_APPEND(self->arena, suggested, known.items[i]);
    return false;
}

oa_str observe_explain(const host_observe_envelope_error *error, oa_arena *arena)
{
    oa_buf sentence = {.arena = arena};
    oa_buf_add(&sentence, error->message);
    if (error->hint.ptr)
        oa_buf_printf(&sentence, "; %.*s", OA_STR_ARG(error->hint));
    if (error->did_you_mean.count > 0) {
        oa_buf_puts(&sentence, "; did you mean ");
        add_names(&sentence, error->did_you_mean);
        oa_buf_putc(&sentence, '?');
    }
    return oa_buf_str(&sentence);
}
