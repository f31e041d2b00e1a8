#include "transfer.h"

#include <ctype.h>

/* RFC 9110's spelling of a method or a header's name. */
static bool is_token(oa_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte == 0 || byte >= 0x80 || !(isalnum(byte) || strchr("!#$%&'*+-.^_`|~", byte)))
            return false;
    }
    return text.len > 0;
}

static bool is_one_line(oa_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\r' || text.ptr[i] == '\n' || text.ptr[i] == '\0')
            return false;
    }
    return true;
}

static bool check_message(const oa_http_request *request, oa_error *error)
{
    if (!is_token(oa_cstr(request->method)))
        return oa_fail(error, OA_ERROR_INVALID, "the method holds a character that HTTP does not allow");
    for (size_t i = 0; i < request->headers.count; i++) {
        oa_http_header header = request->headers.items[i];
        if (!is_token(header.name))
            return oa_fail(error, OA_ERROR_INVALID, "a header's name holds a character that HTTP does not allow");
        if (!is_one_line(header.value))
            return oa_fail(error, OA_ERROR_INVALID, "the %.*s header holds a line break or a NUL",
                           OA_STR_ARG(header.name));
    }
    return true;
}

static oa_http_request with_defaults(oa_http_request request)
{
    if (!request.method)
        request.method = "GET";
    if (request.max_body == 0)
        request.max_body = OA_HTTP_DEFAULT_MAX_BODY;
    if (request.connect_timeout_ms == 0)
        request.connect_timeout_ms = OA_HTTP_DEFAULT_CONNECT_TIMEOUT_MS;
    return request;
}

/* A credential can go by any name, so this lists the headers that are known to hold none. */
static oa_http_header_list public_headers(oa_http_header_list headers, oa_arena *arena)
{
    static const char *const names[] = {"Accept", "Accept-Language", "Content-Type", "Range", "User-Agent"};
    oa_http_header_list kept = {0};
    for (size_t i = 0; i < OA_COUNT(names); i++) {
        oa_str value = oa_http_header_find(headers, names[i]);
        if (value.ptr)
            oa_http_header_add(arena, &kept, names[i], value);
    }
    return kept;
}

static bool same_origin(const oa_url *a, const oa_url *b)
{
    return oa_str_equal(a->scheme, b->scheme) && oa_str_equal(a->host, b->host) && a->port == b->port;
}

/* As browsers do it. */
static bool becomes_get(const char *method, int status)
{
    return status == 303 ? strcmp(method, "HEAD") != 0 : status <= 302 && strcmp(method, "POST") == 0;
}

static bool turn_to_location(oa_hop *hop, int status, oa_arena *arena, oa_error *error)
{
    oa_http_request *request = &hop->request;
    oa_url next;
    if (!oa_url_parse(hop->location, arena, &next, error))
        return oa_fail_context(error, "cannot follow the redirect from %s", hop->url.host.ptr);
    if (!request->on_redirect(request->context, hop->location, error))
        return false;
    if (!same_origin(&hop->url, &next))
        request->headers = public_headers(request->headers, arena);
    if (becomes_get(request->method, status)) {
        request->method = "GET";
        request->body = (oa_str){0};
    }
    request->url = hop->location;
    hop->url = next;
    return true;
}

static bool run_hops(oa_http *http, oa_hop *hop, oa_arena *arena, oa_http_reply *reply, oa_error *error)
{
    for (int redirects = 0; redirects <= OA_HTTP_MAX_REDIRECTS; redirects++) {
        *reply = (oa_http_reply){.url = oa_str_copy(arena, oa_cstr(hop->request.url)).ptr};
        if (!oa_transfer_run(http, hop, arena, reply, error))
            return false;
        if (!hop->location)
            return true;
        if (!turn_to_location(hop, reply->status, arena, error))
            return false;
    }
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "gave up after %d redirects", OA_HTTP_MAX_REDIRECTS);
}

bool oa_http_send(oa_http *http, const oa_http_request *request, oa_arena *arena, oa_http_reply *reply, oa_error *error)
{
    oa_hop hop = {.request = with_defaults(*request), .started_ms = oa_transfer_now_ms()};
    *reply = (oa_http_reply){.body = OA_STR("")};
    if (!oa_url_parse(request->url, arena, &hop.url, error) || !check_message(&hop.request, error))
        return false;

    /* Stands if a callback stops the call without saying why. */
    oa_error cause = {.kind = OA_ERROR_CANCELLED, .message = "the request was stopped"};
    oa_http *own = http ? NULL : oa_http_open();
    bool answered = run_hops(http ? http : own, &hop, arena, reply, &cause);
    oa_http_close(own);
    if (!answered)
        *error = cause;
    return answered;
}

bool oa_http_follow_any(void *context, const char *url, oa_error *error)
{
    (void)context, (void)url, (void)error;
    return true;
}
