/* Requests to the Host. Each runs on a thread of its own, and the test's thread reads what has arrived. */
#include "oa/http.h"
#include "tests/support/host_contract.h"

#include <pthread.h>
#include <stdatomic.h>

#define STALL_MS 120000

struct test_stream {
    test_request request;
    oa_http_request http;
    pthread_t thread;
    atomic_bool hung_up;
    oa_json_list lines; /* those that the test has read */
    size_t read;        /* how many bytes of `body` they took */

    /* The request's thread owns these until it is joined. */
    oa_arena http_arena;
    oa_http_reply reply;
    oa_error error;
    bool answered;

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t progress;
    oa_arena body_arena;
    oa_buf body;
    int status;
    bool ended;
};

static bool take_head(void *context, const oa_http_reply *reply, oa_error *error)
{
    (void)error;
    test_stream *stream = context;
    pthread_mutex_lock(&stream->lock);
    stream->status = reply->status;
    pthread_mutex_unlock(&stream->lock);
    return true;
}

static bool take_body(void *context, oa_str bytes, oa_error *error)
{
    (void)error;
    test_stream *stream = context;
    pthread_mutex_lock(&stream->lock);
    oa_buf_add(&stream->body, bytes);
    pthread_cond_signal(&stream->progress);
    pthread_mutex_unlock(&stream->lock);
    return true;
}

static bool is_hung_up(void *context)
{
    return ((test_stream *)context)->hung_up;
}

static void *transfer(void *context)
{
    test_stream *stream = context;
    stream->answered = oa_http_send(NULL, &stream->http, &stream->http_arena, &stream->reply, &stream->error);
    pthread_mutex_lock(&stream->lock);
    stream->ended = true;
    pthread_cond_signal(&stream->progress);
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

static const char *content_type_of(const test_request *request)
{
    const oa_operation *operation = contract_operation(request);
    if (request->content_type)
        return request->content_type;
    return operation && operation->request.media_type ? operation->request.media_type : "application/json";
}

static oa_http_header_list headers_of(const test_host *host, const test_request *request)
{
    oa_http_header_list headers = {0};
    const char *token = request->token ? request->token : host->token;
    if (token && token[0])
        oa_http_header_add(test_arena(), &headers, "Authorization", oa_cstr(test_format("Bearer %s", token)));
    if (request->as_operator)
        oa_http_header_add(test_arena(), &headers, "x-conifer-operator", oa_cstr(test_host_operator(host)));
    if (request->body)
        oa_http_header_add(test_arena(), &headers, "Content-Type", oa_cstr(content_type_of(request)));
    for (const char *const *header = request->headers; header && *header; header += 2)
        oa_http_header_add(test_arena(), &headers, header[0], oa_cstr(header[1]));
    return headers;
}

test_stream *test_stream_open(const test_host *host, test_request request)
{
    ck_assert_msg(host->pid > 0, "the Host is not running");
    test_stream *stream = OA_NEW(test_arena(), test_stream);
    stream->request = request;
    stream->body.arena = &stream->body_arena;
    stream->http = (oa_http_request){
        .method = request.method,
        .url = test_format("http://127.0.0.1:%d%s", request.control ? host->control_port : host->port, request.path),
        .headers = headers_of(host, &request),
        .body = oa_cstr(request.body),
        .stall_timeout_ms = STALL_MS,
        .context = stream,
        .on_head = take_head,
        .on_body = take_body,
        .cancelled = is_hung_up,
    };
    pthread_mutex_init(&stream->lock, NULL);
    pthread_cond_init(&stream->progress, NULL);
    ck_assert_int_eq(pthread_create(&stream->thread, NULL, transfer, stream), 0);
    return stream;
}

/* Absent at the end of the body. The caller holds the lock. */
static oa_str wait_for_line(test_stream *stream)
{
    for (;;) {
        oa_str rest = oa_str_slice(oa_buf_str(&stream->body), stream->read, stream->body.len);
        const char *end = memchr(rest.ptr, '\n', rest.len);
        if (end)
            return oa_str_copy(test_arena(), oa_str_slice(rest, 0, (size_t)(end - rest.ptr) + 1));
        if (stream->ended)
            return (oa_str){0};
        pthread_cond_wait(&stream->progress, &stream->lock);
    }
}

const oa_json *test_stream_next(test_stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    oa_str text = wait_for_line(stream);
    int status = stream->status;
    pthread_mutex_unlock(&stream->lock);
    if (!text.ptr)
        return NULL;

    const oa_json *line = test_json(text.ptr);
    contract_check_line(&stream->request, status, line);
    stream->read += text.len;
    OA_APPEND(test_arena(), &stream->lines, line);
    return line;
}

const oa_json *test_stream_until(test_stream *stream, const char *pointer, const char *text)
{
    for (const oa_json *line; (line = test_stream_next(stream));) {
        if (oa_str_is(oa_json_string(test_at(line, pointer)), text))
            return line;
    }
    test_reply reply = test_stream_finish(stream);
    ck_abort_msg("no line has \"%s\" at %s; the reply is %d %.3000s", text, pointer, reply.status, reply.body);
}

static void release(test_stream *stream)
{
    oa_arena_free(&stream->http_arena);
    oa_arena_free(&stream->body_arena);
    pthread_cond_destroy(&stream->progress);
    pthread_mutex_destroy(&stream->lock);
}

static test_reply copy_reply(test_stream *stream)
{
    oa_str body = stream->body.len > 0 ? oa_buf_str(&stream->body) : stream->reply.body;
    test_reply reply = {.status = stream->reply.status, .body = oa_str_copy(test_arena(), body).ptr};
    for (size_t i = 0; i < stream->reply.headers.count; i++) {
        OA_APPEND(test_arena(), &reply.headers, oa_str_copy(test_arena(), stream->reply.headers.items[i].name));
        OA_APPEND(test_arena(), &reply.headers, oa_str_copy(test_arena(), stream->reply.headers.items[i].value));
    }
    return reply;
}

test_reply test_stream_finish(test_stream *stream)
{
    pthread_join(stream->thread, NULL);
    ck_assert_msg(stream->answered, "%s %s: %s", stream->request.method, stream->request.path, stream->error.message);

    test_reply reply = copy_reply(stream);
    oa_str content_type = oa_cstr(test_header(reply, "Content-Type"));
    if (oa_str_starts_with(content_type, "application/x-ndjson")) {
        while (test_stream_next(stream))
            continue;
        ck_assert_msg(stream->read == stream->body.len, "the last line has no end: %.3000s", reply.body);
        reply.lines = stream->lines;
    } else if (oa_str_starts_with(content_type, "application/json") && reply.body[0]) {
        reply.json = test_json(reply.body);
    }
    contract_check_reply(&stream->request, &reply);
    release(stream);
    return reply;
}

void test_stream_hang_up(test_stream *stream)
{
    stream->hung_up = true;
    pthread_join(stream->thread, NULL);
    if (stream->status)
        contract_check_status(&stream->request, stream->status);
    release(stream);
}

test_reply test_send(const test_host *host, test_request request)
{
    return test_stream_finish(test_stream_open(host, request));
}
