#include "oa/http.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>

static oa_str get_part(CURLU *parsed, CURLUPart part, oa_arena *arena)
{
    char *text = NULL;
    curl_url_get(parsed, part, &text, CURLU_DEFAULT_PORT);
    oa_str copy = oa_str_copy(arena, oa_cstr(text));
    curl_free(text);
    return copy;
}

static oa_str plain_host(oa_str host, oa_arena *arena)
{
    if (oa_str_starts_with(host, "["))
        host = oa_str_slice(host, 1, host.len - 1);
    oa_buf lower = {.arena = arena};
    for (size_t i = 0; i < host.len; i++)
        oa_buf_putc(&lower, (char)tolower((unsigned char)host.ptr[i]));
    return oa_buf_str(&lower);
}

static bool read_parts(CURLU *parsed, const char *text, oa_arena *arena, oa_url *url, oa_error *error)
{
    CURLUcode code = curl_url_set(parsed, CURLUPART_URL, text, 0);
    if (code != CURLUE_OK)
        return oa_fail(error, OA_ERROR_INVALID, "the URL is malformed: %s", curl_url_strerror(code));
    int64_t port = 0;
    oa_str_to_int(get_part(parsed, CURLUPART_PORT, arena), &port);
    *url = (oa_url){
        .scheme = get_part(parsed, CURLUPART_SCHEME, arena),
        .host = plain_host(get_part(parsed, CURLUPART_HOST, arena), arena),
        .port = (int)port,
        .path = get_part(parsed, CURLUPART_PATH, arena),
        .query = get_part(parsed, CURLUPART_QUERY, arena),
        .has_user = get_part(parsed, CURLUPART_USER, arena).ptr != NULL,
    };
    return true;
}

bool oa_url_parse(const char *text, oa_arena *arena, oa_url *url, oa_error *error)
{
    if (strncasecmp(text, "http://", 7) != 0 && strncasecmp(text, "https://", 8) != 0)
        return oa_fail(error, OA_ERROR_INVALID, "the URL must start with http:// or https://");
    CURLU *parsed = curl_url();
    bool valid = read_parts(parsed, text, arena, url, error);
    curl_url_cleanup(parsed);
    return valid;
}

bool oa_url_is_loopback(const oa_url *url)
{
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, url->host.ptr, &v4) == 1)
        return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, url->host.ptr, &v6) == 1)
        return IN6_IS_ADDR_LOOPBACK(&v6) || (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == IN_LOOPBACKNET);
    return oa_str_is(url->host, "localhost") || oa_str_ends_with(url->host, ".localhost");
}

static void escape(oa_buf *out, oa_str text, const char *kept)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte > 0 && byte < 0x80 && (isalnum(byte) || strchr(kept, byte)))
            oa_buf_putc(out, (char)byte);
        else
            oa_buf_printf(out, "%%%02X", byte);
    }
}

void oa_url_escape(oa_buf *out, oa_str text)
{
    escape(out, text, "-._~");
}

void oa_url_escape_path(oa_buf *out, oa_str path)
{
    escape(out, path, "-._~/");
}
