#include "browse_server.h"
#include "engine/archive/read/changes.h"
#include "handlers/archive/switch.h"
#include "handlers/handlers.h"
#include "oa/server.h"

#include <inttypes.h>

#define MAX_SECONDS 300

/* How soon a stream notices that its client has gone. */
#define HANG_UP_CHECK_MS 1000

static bool send_text(oa_exchange *exchange, oa_str text)
{
    return oa_stream_send_bytes(exchange, 200, "text/event-stream", text);
}

static bool send_news(browse_get_events_call *call, changes_reader *reader)
{
    oa_arena scratch = {0};
    browse_event_page page;
    bool is_open = changes_read(reader, &scratch, &page, &call->error);
    for (size_t i = 0; is_open && i < page.events.count; i++) {
        const browse_event *event = &page.events.items[i];
        is_open = send_text(call->exchange, oa_str_format(&scratch, "id: %" PRId64 "\nevent: %s\ndata: %s\n\n",
                                                          event->id, browse_event_kind_name(event->kind).ptr,
                                                          browse_event_encode(event, &scratch).ptr));
    }
    oa_arena_free(&scratch);
    return is_open;
}

static int stream(browse_get_events_call *call, changes_reader *reader)
{
    int64_t end = clock_steady() + MS_PER_SECOND * (call->max_seconds < MAX_SECONDS ? call->max_seconds : MAX_SECONDS);
    bool is_open = send_text(call->exchange, OA_STR(": open\n\n")) && send_news(call, reader);
    for (int64_t left; is_open && (left = end - clock_steady()) > 0;) {
        int64_t now =
            archive_wait(reader->store, reader->generation, left < HANG_UP_CHECK_MS ? left : HANG_UP_CHECK_MS);
        is_open = !archive_is_interrupted(reader->store) && !oa_exchange_hung_up(call->exchange) &&
                  (now == reader->generation || send_news(call, reader));
    }
    return call->error.kind ? reply_error(call) : oa_exchange_status(call->exchange);
}

int browse_get_events(browse_get_events_call *call)
{
    changes_reader reader = {
        .store = host_of(call)->archive,
        .since = call->last_event_id.set ? call->last_event_id.value : call->since.value,
    };
    browse_event_page page;
    if (!changes_choose_kinds(&reader, call->kinds, &call->error))
        return reply_error(call);
    if (!switch_is_on(call->poll))
        return stream(call, &reader);
    return changes_read(&reader, call->arena, &page, &call->error) ? browse_get_events_ok(call, &page)
                                                                   : reply_error(call);
}
