/* What callbacks and handlers may ask about a request. */
#include "internal.h"
#include "sockets.h"

oa_arena *oa_exchange_arena(oa_exchange *exchange)
{
    return exchange->input.arena;
}

void *oa_exchange_context(const oa_exchange *exchange)
{
    return exchange->mounted ? exchange->mounted->context : exchange->server->options.context;
}

const oa_request *oa_exchange_request(const oa_exchange *exchange)
{
    return &exchange->request;
}

oa_str oa_exchange_header(const oa_exchange *exchange, const char *name)
{
    return oa_input_header(&exchange->input, name);
}

oa_str oa_exchange_cookie(const oa_exchange *exchange, const char *name)
{
    return oa_input_cookie(&exchange->input, oa_cstr(name));
}

oa_str oa_exchange_query(const oa_exchange *exchange, const char *name)
{
    return oa_input_query(&exchange->input, oa_cstr(name));
}

oa_str_list oa_exchange_query_names(const oa_exchange *exchange)
{
    oa_str_list names = {0};
    for (size_t i = 0; i < exchange->input.query.count; i++)
        OA_APPEND(exchange->input.arena, &names, exchange->input.query.items[i].name);
    return names;
}

oa_str oa_exchange_path_value(const oa_exchange *exchange, const char *name)
{
    return oa_input_path_value(&exchange->input, oa_cstr(name));
}

oa_str oa_exchange_media_type(const oa_exchange *exchange)
{
    return oa_exchange_header(exchange, "Content-Type");
}

oa_str oa_exchange_other_body(const oa_exchange *exchange)
{
    if (!oa_input_is_other_media(&exchange->input, exchange->request.operation))
        return (oa_str){0};
    return exchange->input.body.ptr ? exchange->input.body : OA_STR("");
}

oa_str oa_exchange_body(const oa_exchange *exchange)
{
    return exchange->input.body;
}

const oa_json *oa_exchange_json(const oa_exchange *exchange)
{
    return exchange->input.json;
}

void oa_exchange_set_data(oa_exchange *exchange, void *data)
{
    exchange->data = data;
}

void *oa_exchange_data(const oa_exchange *exchange)
{
    return exchange->data;
}

bool oa_exchange_hung_up(const oa_exchange *exchange)
{
    return exchange->server->connections.stopping || oa_socket_hung_up(exchange->connection->socket);
}

int oa_exchange_socket(const oa_exchange *exchange)
{
    return exchange->connection->socket;
}

int oa_exchange_status(const oa_exchange *exchange)
{
    return exchange->status;
}
