#include "handlers/request_log.h"

#include "engine/base/log.h"
#include "handlers/console/pages.h"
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

/* An open console polls, and would drown every other line. */
static bool is_routine(const oa_log_entry *entry)
{
    const oa_request *request = entry->request;
    if (entry->status != 200 || request->listener != LISTENER_CONTROL || strcmp(request->method, "GET") != 0)
        return false;
    return oa_str_starts_with(request->path, CONSOLE_ASSETS) ||
           oa_str_is(oa_exchange_header(entry->exchange, "x-conifer-client"), "console");
}

void request_log(void *context, const oa_log_entry *entry)
{
    if (is_routine(entry))
        return;
    const listeners *self = context;
    const oa_request *request = entry->request;
    oa_arena arena = {0};
    oa_str path = without_secrets(request->path, self->engine->config->serve->auth_token, &arena);
    log_info("%s %s %s %d %.1f ms", request->peer_address, request->method, path.ptr, entry->status,
             (double)entry->microseconds / 1000);
    oa_arena_free(&arena);
}
