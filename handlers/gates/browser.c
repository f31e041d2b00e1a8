/* The gates against web pages, which can send requests to this machine without their visitor's knowledge. */
#include "handlers/gates/gates.h"
#include "handlers/handlers.h"
#include "oa/http.h"

#include <arpa/inet.h>

/* "name:8080" gives "name", and "[::1]:8080" gives "[::1]". */
static oa_str without_port(oa_str authority)
{
    size_t end = authority.len;
    while (end > 0 && authority.ptr[end - 1] >= '0' && authority.ptr[end - 1] <= '9')
        end--;
    return end > 0 && authority.ptr[end - 1] == ':' ? oa_str_slice(authority, 0, end - 1) : authority;
}

static bool is_ip_address(oa_str name, oa_arena *arena)
{
    struct in6_addr address;
    if (oa_str_starts_with(name, "[") && oa_str_ends_with(name, "]"))
        return inet_pton(AF_INET6, oa_str_copy(arena, oa_str_slice(name, 1, name.len - 1)).ptr, &address) == 1;
    return name.len > 0 && inet_pton(AF_INET, oa_str_copy(arena, name).ptr, &address) == 1;
}

bool exchange_names_an_address(oa_exchange *exchange)
{
    oa_str name = without_port(oa_exchange_header(exchange, "Host"));
    return is_ip_address(name, oa_exchange_arena(exchange)) || oa_str_is_nocase(name, "localhost");
}

bool exchange_names_this_host(oa_exchange *exchange)
{
    oa_str name = without_port(oa_exchange_header(exchange, "Host"));
    oa_str_list allowed = engine_of_exchange(exchange)->config->serve->allowed_hosts;
    for (size_t i = 0; i < allowed.count; i++) {
        if (oa_str_is_nocase(name, allowed.items[i].ptr))
            return true;
    }
    return exchange_names_an_address(exchange);
}

/* A page can point its own domain at this machine, but its requests then still name that domain. */
int gate_host_header(oa_exchange *exchange)
{
    if (exchange_names_this_host(exchange))
        return 0;
    return gate_refuse(exchange, 403, "the Host header `%.*s` is not localhost, an IP address or in allowed_hosts",
                       OA_STR_ARG(oa_utf8_truncate(without_port(oa_exchange_header(exchange, "Host")), 255)));
}

static bool is_same_origin(oa_str first, oa_str second, oa_arena *arena)
{
    oa_url a;
    oa_url b;
    oa_error ignored;
    return oa_url_parse(first.ptr, arena, &a, &ignored) && oa_url_parse(second.ptr, arena, &b, &ignored) &&
           oa_str_equal(a.scheme, b.scheme) && oa_str_equal(a.host, b.host) && a.port == b.port;
}

oa_str exchange_own_origin(oa_exchange *exchange)
{
    return oa_str_format(oa_exchange_arena(exchange), "http://%.*s", OA_STR_ARG(oa_exchange_header(exchange, "Host")));
}

bool exchange_is_own_origin(oa_exchange *exchange, oa_str url)
{
    return is_same_origin(url, exchange_own_origin(exchange), oa_exchange_arena(exchange));
}

bool exchange_allows_origin(oa_exchange *exchange, oa_str url)
{
    oa_str_list allowed = engine_of_exchange(exchange)->config->serve->allowed_origins;
    for (size_t i = 0; i < allowed.count; i++) {
        if (is_same_origin(url, allowed.items[i], oa_exchange_arena(exchange)))
            return true;
    }
    return false;
}

/* Lets the page read the reply. A preflight carries no credential, so it is answered here. */
static int share_with(oa_exchange *exchange, oa_str origin)
{
    oa_reply_header(exchange, "Access-Control-Allow-Origin", origin);
    oa_reply_header(exchange, "Access-Control-Expose-Headers", OA_STR("*"));
    oa_reply_header(exchange, "Vary", OA_STR("Origin"));
    oa_str method = oa_exchange_header(exchange, "Access-Control-Request-Method");
    if (!method.ptr || strcmp(oa_exchange_request(exchange)->method, "OPTIONS") != 0)
        return 0;

    oa_str headers = oa_exchange_header(exchange, "Access-Control-Request-Headers");
    oa_reply_header(exchange, "Access-Control-Allow-Methods", method);
    if (headers.ptr)
        oa_reply_header(exchange, "Access-Control-Allow-Headers", headers);
    oa_reply_header(exchange, "Access-Control-Max-Age", OA_STR("600"));
    return oa_reply_bytes(exchange, 204, NULL, (oa_str){0});
}

/* A browser sends text and bodyless POSTs without a preflight, so withholding CORS headers would not be enough. */
int gate_origin(oa_exchange *exchange)
{
    oa_str origin = oa_exchange_header(exchange, "Origin");
    if (!origin.ptr || exchange_is_own_origin(exchange, origin))
        return 0;
    if (exchange_allows_origin(exchange, origin))
        return share_with(exchange, origin);
    return gate_refuse(exchange, 403, "the origin `%.*s` is not in allowed_origins",
                       OA_STR_ARG(oa_utf8_truncate(origin, 255)));
}
