#include "handlers/request_log.h"

#include "engine/base/log.h"
#include "handlers/listeners.h"

/* No secret that the Host makes is shorter. */
#define SECRET_LENGTH 64

/* People do paste a token where a name or an id belongs. */
static oa_str without_secrets(oa_str path, oa_str token, oa_arena *arena)
{
    oa_buf shown = {.arena = arena};
    for (oa_str segment; oa_str_split(&path, '/', &segment);) {
        bool is_secret = segment.len >= SECRET_LENGTH || (token.ptr && oa_str_equal(segment, token));
        oa_buf_add(&shown, is_secret ? OA_STR("...") : segment);
        if (path.ptr)
            oa_buf_putc(&shown, '/');
    }
    return oa_buf_str(&shown);
}

void request_log(void *context, const oa_log_entry *entry)
{
    const listeners *self = context;
    const oa_request *request = entry->request;
    oa_arena arena = {0};
    oa_str path = without_secrets(request->path, self->engine->config->serve->auth_token, &arena);
    log_info("%s %s %s %d %.1f ms", request->peer_address, request->method, path.ptr, entry->status,
             (double)entry->microseconds / 1000);
    oa_arena_free(&arena);
}
