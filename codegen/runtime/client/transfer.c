#include "transfer.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define POLL_MS 50
#define MAX_HEAD_BYTES ((size_t)256 << 10)

/* The multi interface owns the connections, and lets us wake as often as we like. */
struct oa_http {
    CURLM *multi;
    CURL *easy;
};

typedef struct transfer {
    oa_hop *hop;
    const oa_http_request *request;
    oa_http_reply *reply;
    oa_error *error;
    oa_buf body;
    size_t head_bytes;
    bool head_done;
    bool redirected;
    bool failed; /* `error` is set */
    int64_t active_ms;
    curl_off_t uploaded;
    char detail[CURL_ERROR_SIZE];
} transfer;

int64_t oa_transfer_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void start_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

oa_http *oa_http_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_curl);
    oa_http *http = malloc(sizeof *http);
    if (!http || !(http->multi = curl_multi_init()) || !(http->easy = curl_easy_init()))
        abort();
    return http;
}

void oa_http_close(oa_http *http)
{
    if (!http)
        return;
    curl_easy_cleanup(http->easy);
    curl_multi_cleanup(http->multi);
    free(http);
}

static bool is_redirect(const oa_http_reply *reply)
{
    int status = reply->status;
    return ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
           oa_http_header_find(reply->headers, "Location").len > 0;
}

static bool end_head(transfer *self)
{
    const oa_http_request *request = self->request;
    if (self->reply->status < 200) {
        self->reply->status = 0;
        self->reply->headers.count = 0;
        return true;
    }
    self->head_done = true;
    self->redirected = request->on_redirect && is_redirect(self->reply);
    return self->redirected || !request->on_head || request->on_head(request->context, self->reply, self->error);
}

static bool take_head_line(transfer *self, oa_str line)
{
    oa_arena *arena = self->body.arena;
    oa_str first;
    if ((self->head_bytes += line.len) > MAX_HEAD_BYTES)
        return oa_fail(self->error, OA_ERROR_TOO_LARGE, "the reply's headers are over %zu bytes", MAX_HEAD_BYTES);
    if (self->head_done)
        return true; /* a trailer */
    if (line.ptr[0] == '\r' || line.ptr[0] == '\n')
        return end_head(self);
    if (self->reply->status == 0) {
        int64_t status = 0;
        oa_str_split(&line, ' ', &first);
        oa_str_to_int(oa_str_slice(oa_str_trim(line), 0, 3), &status);
        self->reply->status = (int)status;
    } else if (oa_str_split(&line, ':', &first) && line.ptr) {
        oa_http_header header = {.name = oa_str_copy(arena, first), .value = oa_str_copy(arena, oa_str_trim(line))};
        OA_APPEND(arena, &self->reply->headers, header);
    }
    return true;
}

static bool take_body(transfer *self, oa_str bytes)
{
    const oa_http_request *request = self->request;
    if (request->on_body && self->reply->status / 100 == 2)
        return request->on_body(request->context, bytes, self->error);
    size_t room = request->max_body - self->body.len;
    oa_buf_add(&self->body, oa_str_slice(bytes, 0, room));
    self->reply->truncated = bytes.len > room;
    if (self->reply->truncated && !request->truncate && !self->redirected)
        return oa_fail(self->error, OA_ERROR_TOO_LARGE, "the reply from %s is larger than the limit of %zu bytes",
                       self->hop->url.host.ptr, request->max_body);
    return true;
}

/* Any count but the one that it gave stops libcurl. The clock restarts last: a slow callback is no stall. */
static size_t take(transfer *self, bool (*taker)(transfer *, oa_str), oa_str bytes)
{
    if (bytes.len > 0 && !taker(self, bytes))
        self->failed = true;
    self->active_ms = oa_transfer_now_ms();
    return self->failed || self->reply->truncated ? 0 : bytes.len;
}

static size_t on_curl_header(char *bytes, size_t size, size_t count, void *self)
{
    return take(self, take_head_line, (oa_str){bytes, size * count});
}

static size_t on_curl_body(char *bytes, size_t size, size_t count, void *self)
{
    return take(self, take_body, (oa_str){bytes, size * count});
}

/* libcurl leaves descriptors open across exec. */
static curl_socket_t open_socket(void *unused, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)unused, (void)purpose;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The curl command reads these variables; the library does not. */
static void set_trust(CURL *easy)
{
    const char *bundle = variable("CURL_CA_BUNDLE");
    const char *file = bundle ? bundle : variable("SSL_CERT_FILE");
    const char *folder = bundle ? NULL : variable("SSL_CERT_DIR");
    if (file)
        curl_easy_setopt(easy, CURLOPT_CAINFO, file);
    if (folder)
        curl_easy_setopt(easy, CURLOPT_CAPATH, folder);
}

static void set_connection(CURL *easy, const oa_hop *hop)
{
    curl_easy_setopt(easy, CURLOPT_URL, hop->request.url);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)hop->request.connect_timeout_ms);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* or a cancel waits for the name lookup */
#endif
    if (oa_url_is_loopback(&hop->url))
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
    set_trust(easy);
}

static void set_message(CURL *easy, const oa_http_request *request)
{
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(easy, CURLOPT_NOBODY, (long)(strcmp(request->method, "HEAD") == 0));
    /* Some servers want a length with these methods, even if it is 0. */
    if (request->body.ptr || strcmp(request->method, "POST") == 0 || strcmp(request->method, "PUT") == 0) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body.ptr ? request->body.ptr : "");
    }
}

/* To libcurl, "Name:" withdraws a header of its own, and "Name;" is an empty one. */
static struct curl_slist *list_headers(oa_http_header_list headers, oa_arena *arena)
{
    struct curl_slist *list = NULL;
    for (size_t i = 0; i < headers.count; i++) {
        oa_str name = headers.items[i].name, value = oa_str_trim(headers.items[i].value);
        oa_str line = oa_str_format(arena, "%.*s%s%.*s", OA_STR_ARG(name), value.len ? ": " : ";", OA_STR_ARG(value));
        list = curl_slist_append(list, line.ptr);
    }
    if (!oa_http_header_find(headers, "Content-Type").ptr)
        list = curl_slist_append(list, "Content-Type:");
    if (!oa_http_header_find(headers, "Expect").ptr)
        list = curl_slist_append(list, "Expect:");
    return list;
}

static bool may_go_on(transfer *self, CURL *easy)
{
    const oa_http_request *request = self->request;
    const oa_url *url = &self->hop->url;
    int64_t now = oa_transfer_now_ms();
    curl_off_t uploaded = 0;
    curl_easy_getinfo(easy, CURLINFO_SIZE_UPLOAD_T, &uploaded);
    if (uploaded != self->uploaded)
        self->active_ms = now;
    self->uploaded = uploaded;

    if (request->cancelled && request->cancelled(request->context))
        return oa_fail(self->error, OA_ERROR_CANCELLED, "the request was cancelled");
    if (request->timeout_ms > 0 && now - self->hop->started_ms >= request->timeout_ms)
        return oa_fail(self->error, OA_ERROR_UNAVAILABLE, "%s:%d did not finish answering within %g s", url->host.ptr,
                       url->port, (double)request->timeout_ms / 1000);
    if (request->stall_timeout_ms > 0 && now - self->active_ms >= request->stall_timeout_ms)
        return oa_fail(self->error, OA_ERROR_UNAVAILABLE, "%s:%d sent nothing for %g s", url->host.ptr, url->port,
                       (double)request->stall_timeout_ms / 1000);
    return true;
}

static bool conclude(transfer *self, CURLcode code)
{
    if (self->failed)
        return false;
    if (self->head_done && (code == CURLE_OK || self->reply->truncated))
        return true;
    const char *cause = code == CURLE_OK ? "the reply has no end to its headers" : curl_easy_strerror(code);
    return oa_fail(self->error, OA_ERROR_UNAVAILABLE, "%s %s:%d: %s",
                   self->head_done ? "lost the connection to" : "cannot reach", self->hop->url.host.ptr,
                   self->hop->url.port, self->detail[0] ? self->detail : cause);
}

static bool drive(oa_http *http, transfer *self)
{
    for (;;) {
        int count;
        CURLMcode code = curl_multi_perform(http->multi, &count);
        const CURLMsg *done = curl_multi_info_read(http->multi, &count);
        if (done)
            return conclude(self, done->data.result);
        if (self->failed || !may_go_on(self, http->easy))
            return false;
        if (code != CURLM_OK || (code = curl_multi_poll(http->multi, NULL, 0, POLL_MS, NULL)) != CURLM_OK)
            return oa_fail(self->error, OA_ERROR_INTERNAL, "the HTTP client failed: %s", curl_multi_strerror(code));
    }
}

static void set_callbacks(CURL *easy, transfer *self)
{
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, self->detail);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_curl_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, self);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_curl_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, self);
}

bool oa_transfer_run(oa_http *http, oa_hop *hop, oa_arena *arena, oa_http_reply *reply, oa_error *error)
{
    transfer self = {.hop = hop, .request = &hop->request, .reply = reply, .error = error, .body = {.arena = arena}};
    self.active_ms = oa_transfer_now_ms();
    struct curl_slist *headers = list_headers(hop->request.headers, arena);
    curl_easy_setopt(http->easy, CURLOPT_HTTPHEADER, headers);
    set_connection(http->easy, hop);
    set_message(http->easy, &hop->request);
    set_callbacks(http->easy, &self);

    curl_multi_add_handle(http->multi, http->easy);
    bool answered = drive(http, &self);
    char *location = NULL;
    if (answered && self.redirected)
        curl_easy_getinfo(http->easy, CURLINFO_REDIRECT_URL, &location);
    hop->location = oa_str_copy(arena, oa_cstr(location)).ptr;
    reply->body = oa_buf_str(&self.body);
    long sent = 0;
    curl_easy_getinfo(http->easy, CURLINFO_REQUEST_SIZE, &sent);
    reply->was_sent = sent > 0;

    curl_multi_remove_handle(http->multi, http->easy);
    curl_easy_reset(http->easy);
    curl_slist_free_all(headers);
    if (answered && self.redirected && !location)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "%s sent a redirect that cannot be followed", hop->url.host.ptr);
    return answered;
}
