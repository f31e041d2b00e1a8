/* civetweb takes heads that leave it unclear where a request ends, or whom it is for. They are refused here. */
#include "internal.h"

typedef struct framing {
    size_t hosts;
    size_t lengths;
    size_t encodings;
    oa_str length;
    oa_str encoding;
    oa_str connection;
    oa_str expect;
} framing;

static bool is_named(const oa_pair *header, oa_str name)
{
    return header->name.len == name.len && oa_str_is_nocase(header->name, name.ptr);
}

static framing read_framing(oa_pair_list headers)
{
    framing found = {0};
    for (const oa_pair *header = headers.items; header < headers.items + headers.count; header++) {
        if (is_named(header, OA_STR("Host")))
            found.hosts++;
        else if (is_named(header, OA_STR("Content-Length")) && found.lengths++ == 0)
            found.length = header->value;
        else if (is_named(header, OA_STR("Transfer-Encoding")) && found.encodings++ == 0)
            found.encoding = header->value;
        else if (is_named(header, OA_STR("Connection")) && !found.connection.ptr)
            found.connection = header->value;
        else if (is_named(header, OA_STR("Expect")))
            found.expect = header->value;
    }
    return found;
}

/* What is wrong, or NULL. */
static const char *find_fault(const framing *head, bool is_http_1_0, int64_t *length)
{
    *length = head->encodings > 0 ? OA_LENGTH_UNKNOWN : 0;
    if (head->hosts > 1 || (head->hosts == 0 && !is_http_1_0))
        return "send exactly one Host header";
    if (head->lengths + head->encodings > 1)
        return "send one Content-Length or one Transfer-Encoding, not more";
    if (head->encodings > 0 && (is_http_1_0 || !oa_str_is_nocase(head->encoding, "chunked")))
        return "the only Transfer-Encoding is chunked, over HTTP/1.1";
    if (head->lengths > 0 && (oa_str_starts_with(head->length, "-") || !oa_str_to_int(head->length, length)))
        return "Content-Length must be a number of bytes";
    return NULL;
}

int oa_framing_check(oa_exchange *exchange)
{
    exchange->unread = OA_LENGTH_UNKNOWN;
    /* The dropped ones may include Origin, or Content-Length, and then the body would run as a second request. */
    if (exchange->lost_headers)
        return oa_refuse_with(exchange, 431, OA_ERROR_TOO_LARGE, "send fewer than %zu headers",
                              exchange->input.headers.count);

    framing head = read_framing(exchange->input.headers);
    int64_t length;
    const char *fault = find_fault(&head, exchange->is_http_1_0, &length);
    if (fault)
        return oa_refuse_with(exchange, 400, OA_ERROR_INVALID, "%s", fault);

    exchange->unread = length;
    exchange->expects_continue = !exchange->is_http_1_0 && oa_header_has(head.expect, "100-continue");
    /* civetweb closes after any Connection header that lacks keep-alive, and the reply has to say so. */
    exchange->closes = head.connection.ptr ? !oa_header_has(head.connection, "keep-alive") : exchange->is_http_1_0;
    return 0;
}
