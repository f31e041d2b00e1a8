#include "tests/support/scripted_wire.h"

#include <stdlib.h>
#include <sys/socket.h>

#define READ_SIZE 65536
#define LENGTH_HEADER "\r\ncontent-length:"

static bool read_more(int fd, oa_buf *received)
{
    ssize_t count = recv(fd, oa_buf_reserve(received, READ_SIZE), READ_SIZE, 0);
    if (count > 0)
        received->len += (size_t)count;
    return count > 0;
}

static void put(int fd, oa_str bytes)
{
    (void)send(fd, bytes.ptr, bytes.len, MSG_NOSIGNAL);
}

bool scripted_wire_read(int fd, oa_arena *arena, oa_str *head, oa_str *body)
{
    oa_buf received = {.arena = arena};
    const char *blank_line;
    while (!(blank_line = strstr(oa_buf_str(&received).ptr, "\r\n\r\n")))
        if (!read_more(fd, &received))
            return false;
    *head = oa_str_copy(arena, (oa_str){received.data, (size_t)(blank_line - received.data) + 4});

    const char *length = strcasestr(head->ptr, LENGTH_HEADER);
    size_t total = head->len + (length ? strtoul(length + strlen(LENGTH_HEADER), NULL, 10) : 0);
    while (received.len < total)
        if (!read_more(fd, &received))
            return false;
    *body = oa_str_slice(oa_buf_str(&received), head->len, total);
    return true;
}

static const char *quoted(oa_arena *arena, oa_str text)
{
    oa_buf out = {.arena = arena};
    oa_json_write_string(&out, text);
    return oa_buf_str(&out).ptr;
}

static void put_delta(int fd, oa_arena *arena, oa_str delta, const char *finish_reason)
{
    put(fd, oa_str_format(arena,
                          "data: {\"object\":\"chat.completion.chunk\",\"model\":\"" SCRIPTED_MODEL_ID "\","
                          "\"choices\":[{\"index\":0,\"delta\":%s,\"finish_reason\":%s}]}\n\n",
                          delta.ptr, finish_reason ? quoted(arena, oa_cstr(finish_reason)) : "null"));
}

static void put_words(int fd, oa_arena *arena, const char *text)
{
    while (*text) {
        size_t spaces = strspn(text, " ");
        oa_str word = {text, spaces + strcspn(text + spaces, " ")};
        put_delta(fd, arena, oa_str_format(arena, "{\"content\":%s}", quoted(arena, word)), NULL);
        text += word.len;
    }
}

static void put_call(int fd, oa_arena *arena, const scripted_call *call, size_t request_number, size_t index)
{
    oa_str arguments = oa_cstr(call->arguments ? call->arguments : "");
    oa_str first = oa_utf8_truncate(arguments, arguments.len / 2);
    oa_str second = oa_str_slice(arguments, first.len, arguments.len);
    put_delta(fd, arena,
              oa_str_format(arena,
                            "{\"tool_calls\":[{\"index\":%zu,\"id\":\"call_%zu_%zu\",\"type\":\"function\","
                            "\"function\":{\"name\":%s,\"arguments\":%s}}]}",
                            index, request_number, index, quoted(arena, oa_cstr(call->name)), quoted(arena, first)),
              NULL);
    put_delta(fd, arena,
              oa_str_format(arena, "{\"tool_calls\":[{\"index\":%zu,\"function\":{\"arguments\":%s}}]}", index,
                            quoted(arena, second)),
              NULL);
}

static bool is_success(const scripted_reply *reply)
{
    return reply->status == 0 || reply->status == 200;
}

void scripted_wire_begin(int fd, const scripted_reply *reply, oa_arena *arena)
{
    const char *usual_type = is_success(reply) ? "text/event-stream" : "application/json";
    put(fd, oa_str_format(arena, "HTTP/1.1 %d Scripted\r\nContent-Type: %s\r\nConnection: close\r\n\r\n",
                          reply->status ? reply->status : 200, reply->content_type ? reply->content_type : usual_type));
    for (size_t i = 0; i < SCRIPTED_MAX_CHUNKS && reply->chunks[i]; i++)
        put(fd, oa_cstr(reply->chunks[i]));
    if (reply->chunks[0] || !is_success(reply))
        return;
    put_delta(fd, arena, OA_STR("{\"role\":\"assistant\",\"content\":\"\"}"), NULL);
    put_words(fd, arena, reply->text ? reply->text : "");
}

void scripted_wire_end(int fd, const scripted_reply *reply, size_t request_number, oa_arena *arena)
{
    if (reply->error) {
        oa_str error = oa_str_format(arena, "{\"error\":{\"message\":%s}}", quoted(arena, oa_cstr(reply->error)));
        put(fd, is_success(reply) ? oa_str_format(arena, "data: %s\n\n", error.ptr) : error);
    }
    if (reply->error || reply->chunks[0] || !is_success(reply))
        return;
    for (size_t i = 0; i < SCRIPTED_MAX_CALLS && reply->calls[i].name; i++)
        put_call(fd, arena, &reply->calls[i], request_number, i);
    const char *usual_reason = reply->calls[0].name ? "tool_calls" : "stop";
    put_delta(fd, arena, OA_STR("{}"), reply->finish_reason ? reply->finish_reason : usual_reason);
    put(fd, oa_str_format(arena,
                          "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":%d,\"completion_tokens\":%d}}\n\n"
                          "data: [DONE]\n\n",
                          SCRIPTED_PROMPT_TOKENS, SCRIPTED_COMPLETION_TOKENS));
}
