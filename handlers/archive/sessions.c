/* One session of the archive. A name that finds none fails the transaction, so each handler checks once. */
#include "browse_server.h"
#include "engine/archive/read/lineage.h"
#include "engine/archive/read/messages.h"
#include "engine/archive/read/usage.h"
#include "engine/archive/views/views.h"
#include "handlers/handlers.h"
#include "search_server.h"

typedef struct reading {
    archive *store;
    sql *db;
    session_name session;
} reading;

static reading begin(oa_exchange *exchange, oa_str session_id)
{
    reading self = {.store = engine_of_exchange(exchange)->archive, .session.public_id = OA_STR("")};
    self.db = archive_read(self.store);
    names_find_session(self.db, session_id, oa_exchange_arena(exchange), &self.session);
    return self;
}

static bool end(reading self, oa_error *error)
{
    return archive_end(self.store, self.db, error);
}

int browse_get_session(browse_get_session_call *call)
{
    reading of = begin(call->exchange, call->session_id);
    browse_session session = call->shape == BROWSE_GET_SESSION_SHAPE_SUMMARY
                                 ? session_read(of.db, of.session.id, call->arena)
                                 : messages_with_session(of.db, of.session, call->arena);
    return end(of, &call->error) ? browse_get_session_ok(call, &session) : reply_error(call);
}

int browse_list_messages(browse_list_messages_call *call)
{
    reading of = begin(call->exchange, call->session_id);
    browse_message_page page = call->around.ptr
                                   ? messages_around(of.db, of.session, call->around, call->limit, call->arena)
                                   : messages_page(of.db, of.session, call->offset, call->limit, call->arena);
    return end(of, &call->error) ? browse_list_messages_ok(call, &page) : reply_error(call);
}

int browse_get_raw(browse_get_raw_call *call)
{
    reading of = begin(call->exchange, call->session_id);
    browse_raw raw = session_raw(of.db, of.session.id, call->arena);
    return end(of, &call->error) ? browse_get_raw_ok(call, &raw) : reply_error(call);
}

int browse_get_cost(browse_get_cost_call *call)
{
    browse_prices prices;
    if (!prices_load(host_of(call)->home, call->arena, &prices, &call->error))
        return reply_error(call);
    reading of = begin(call->exchange, call->session_id);
    browse_cost cost = usage_of_session(of.db, of.session, &prices, call->arena);
    return end(of, &call->error) ? browse_get_cost_ok(call, &cost) : reply_error(call);
}

int browse_get_topology(browse_get_topology_call *call)
{
    reading of = begin(call->exchange, call->session_id);
    browse_topology tree = lineage_topology(of.db, of.session, call->arena);
    return end(of, &call->error) ? browse_get_topology_ok(call, &tree) : reply_error(call);
}

int browse_get_parent_chain(browse_get_parent_chain_call *call)
{
    reading of = begin(call->exchange, call->session_id);
    browse_parent_chain chain = lineage_chain(of.db, of.session, call->arena);
    return end(of, &call->error) ? browse_get_parent_chain_ok(call, &chain) : reply_error(call);
}

int browse_list_attachments(browse_list_attachments_call *call)
{
    reading of = begin(call->exchange, call->session_id);
    browse_attachments attachments = messages_attachments(of.db, of.session, call->arena);
    return end(of, &call->error) ? browse_list_attachments_ok(call, &attachments) : reply_error(call);
}

int search_read_session_view(search_read_session_view_call *call)
{
    view_request request = {
        .session = call->session_id,
        .view = call->view,
        .limit = call->limit.value,
        .offset = call->offset.value,
        .related_limit = call->related_limit,
        .leaves_out_messages = !call->include_messages,
        .max_tokens = call->max_tokens,
        .shows_paths = call->no_redact,
        .window_hours = call->window_hours,
        .confidence_threshold = oa_some_number(call->confidence_threshold),
        .repo_path = call->repo_path,
        .since_hours = call->since_hours,
    };
    search_session_read_view_envelope envelope;
    if (!views_read(host_of(call)->archive, &request, call->arena, &envelope, &call->error))
        return reply_error(call);
    return search_read_session_view_ok(call, &envelope);
}

int browse_list_view_profiles(browse_list_view_profiles_call *call)
{
    browse_view_profiles profiles = views_profiles(call->arena);
    return browse_list_view_profiles_ok(call, &profiles);
}
