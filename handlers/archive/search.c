#include "browse_server.h"
#include "engine/archive/find/find.h"
#include "engine/archive/read/affordances.h"
#include "handlers/archive/refusal.h"
#include "handlers/archive/switch.h"
#include "handlers/handlers.h"
#include "search_server.h"

/* The contract names only two filters here, but its clients also send those of queryUnits. */
static find_request request_of(oa_exchange *exchange, oa_str text)
{
    const engine *host = engine_of_exchange(exchange);
    oa_arena *arena = oa_exchange_arena(exchange);
    find_request request = {.archive = host->archive, .semantic = host->semantic, .query = text};
    oa_str_list names = query_filter_names(arena);
    for (size_t i = 0; i < names.count; i++) {
        oa_str value = oa_exchange_query(exchange, names.items[i].ptr);
        if (oa_str_trim(value).len > 0)
            OA_APPEND(arena, &request, (find_filter){.name = names.items[i], .value = value});
    }
    return request;
}

/* The contract's binding checks only the parameters that it names. */
static int refuse_repeat(oa_exchange *exchange)
{
    oa_arena *arena = oa_exchange_arena(exchange);
    oa_str_list sent = oa_exchange_query_names(exchange), filters = query_filter_names(arena), seen = {0};
    for (size_t i = 0; i < sent.count; i++) {
        oa_str name = sent.items[i];
        if (oa_str_list_contains(seen, name))
            return archive_refuse_as(exchange, 400, "QuerySpecError",
                                     oa_str_format(arena, "`%.*s` may be given only once", OA_STR_ARG(name)), name);
        if (oa_str_list_contains(filters, name))
            OA_APPEND(arena, &seen, name);
    }
    return 0;
}

int search_search_sessions(search_search_sessions_call *call)
{
    int refused = refuse_repeat(call->exchange);
    if (refused)
        return refused;
    find_request request = request_of(call->exchange, call->query);
    request.lane = search_search_sessions_retrieval_lane_name(call->retrieval_lane);
    request.limit = call->limit;
    request.offset = call->offset;
    request.cursor = call->cursor;
    search_search_sessions_reply reply;
    query_error error;
    if (!find_sessions(&request, call->arena, &reply, &error))
        return archive_refuse_query(call->exchange, &error);
    return search_search_sessions_ok(call, &reply);
}

int browse_get_facets(browse_get_facets_call *call)
{
    int refused = refuse_repeat(call->exchange);
    if (refused)
        return refused;
    find_request request = request_of(call->exchange, call->query);
    browse_facets facets;
    query_error error;
    if (!find_facets(&request, switch_is_on(call->include_deferred), call->arena, &facets, &error))
        return archive_refuse_query(call->exchange, &error);
    return browse_get_facets_ok(call, &facets);
}

int browse_list_similar(browse_list_similar_call *call)
{
    const engine *host = host_of(call);
    sql *db = archive_read(host->archive);
    browse_similar similar = semantic_similar(host->semantic, db, call->session_id, call->limit, call->arena);
    return archive_end(host->archive, db, &call->error) ? browse_list_similar_ok(call, &similar) : reply_error(call);
}

int browse_list_affordances(browse_list_affordances_call *call)
{
    search_action_affordance_payload_list actions = affordances_list(call->arena);
    browse_affordances reply = {0};
    for (size_t i = 0; i < actions.count; i++)
        OA_APPEND(call->arena, &reply.actions,
                  search_action_affordance_payload_to_json(&actions.items[i], call->arena));
    return browse_list_affordances_ok(call, &reply);
}
