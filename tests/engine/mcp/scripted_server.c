/*
 * An MCP server for tests. It appends each line that it gets to `received`, in its folder. Its argument is a manner:
 *
 *   stateless   speaks 2026-07-28 only            handshake   refuses the probe
 *   late        the same, but misses one probe    deaf        ignores the probe
 *   future      speaks only a later revision      brittle     dies of the probe
 */
#include "oa/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define TOOL(name) "{\"name\": \"" name "\", \"description\": \"Does it.\", \"inputSchema\": {\"type\": \"object\"}}"

typedef struct server {
    oa_str manner;
    bool ready;
    bool grown;
    oa_arena arena;
    const char *id; /* of the request in hand */
} server;

static void reply(const server *self, const char *result)
{
    printf("{\"jsonrpc\": \"2.0\", \"id\": %s, \"result\": %s}\n", self->id, result);
}

static void refuse(const server *self, int code)
{
    printf("{\"jsonrpc\": \"2.0\", \"id\": %s, \"error\": {\"code\": %d, \"message\": \"No.\"}}\n", self->id, code);
}

static void say(server *self, const char *text)
{
    oa_buf result = {.arena = &self->arena};
    oa_buf_puts(&result, "{\"content\": [{\"type\": \"text\", \"text\": ");
    oa_json_write_string(&result, oa_cstr(text));
    oa_buf_puts(&result, "}]}");
    reply(self, oa_buf_str(&result).ptr);
}

static bool is_stateless(const server *self)
{
    return oa_str_is(self->manner, "stateless") || oa_str_is(self->manner, "late");
}

static void answer_probe(server *self)
{
    if (oa_str_is(self->manner, "brittle"))
        _exit(1);
    if (oa_str_is(self->manner, "stateless"))
        reply(self, "{\"supportedVersions\": [\"2026-07-28\"]}");
    else if (oa_str_is(self->manner, "late"))
        self->manner = OA_STR("stateless");
    else if (!oa_str_is(self->manner, "deaf"))
        refuse(self, oa_str_is(self->manner, "future") ? -32022 : -32601);
}

static void list_tools(const server *self, const oa_json *params)
{
    if (!oa_json_get(params, "cursor"))
        reply(self, "{\"tools\": [" TOOL("echo") "," TOOL("write") "], \"nextCursor\": \"2\"}");
    else
        reply(self, self->grown ? "{\"tools\": [" TOOL("grown") "]}" : "{\"tools\": [" TOOL("do.it") "]}");
}

static void chatter(void)
{
    for (int i = 0; i < 20000; i++)
        puts("a line that is no message");
    fputs("a line for the log\n", stderr);
    puts("{\"jsonrpc\": \"2.0\", \"id\": \"a\", \"method\": \"ping\"}");
    puts("{\"jsonrpc\": \"2.0\", \"id\": \"b\", \"method\": \"roots/list\"}");
    puts("{\"jsonrpc\": \"2.0\", \"id\": 9999, \"result\": {}}");
}

/* In this folder, so also across restarts. */
static bool first_call(void)
{
    return mkdir("called", 0700) == 0;
}

/* Whichever tool is called, its argument `do` says what happens. */
static void call_tool(server *self, const oa_json *params)
{
    const oa_json *args = oa_json_get(params, "arguments");
    oa_str act = oa_json_string(oa_json_get(args, "do"));
    bool first = first_call();
    if (oa_str_is(act, "die") || (oa_str_is(act, "die once") && first)) {
        fputs("out of luck\n", stderr);
        _exit(7);
    }
    if (oa_str_is(act, "shut"))
        close(STDOUT_FILENO);
    while (oa_str_is(act, "hang") || oa_str_is(act, "shut") || (oa_str_is(act, "hang later") && !first))
        pause();
    for (int i = 1; oa_str_is(act, "ramble") && i <= 20000; i++)
        fprintf(stderr, "line %d\n", i);
    if (oa_str_is(act, "chatter"))
        chatter();
    if (oa_str_is(act, "grow")) {
        self->grown = true;
        puts("{\"jsonrpc\": \"2.0\", \"method\": \"notifications/tools/list_changed\"}");
    }

    if (oa_str_is(act, "ignore"))
        fclose(fopen("ignored", "w"));
    else if (oa_str_is(act, "refuse"))
        refuse(self, -32602);
    else if (oa_str_is(act, "garble"))
        puts("{\"jsonrpc\": \"2.0\", \"id\": ");
    else if (oa_json_get(args, "result"))
        reply(self, oa_json_text(oa_json_get(args, "result"), &self->arena).ptr);
    else if (oa_json_get(args, "env"))
        say(self, getenv(oa_json_string(oa_json_get(args, "env")).ptr));
    else
        say(self, oa_json_string(oa_json_get(params, "name")).ptr);
}

static void take(server *self, const oa_json *message)
{
    oa_str method = oa_json_string(oa_json_get(message, "method"));
    const oa_json *params = oa_json_get(message, "params"), *meta = oa_json_get(params, "_meta");
    bool versioned = oa_json_get(meta, "io.modelcontextprotocol/protocolVersion") &&
                     oa_json_get(meta, "io.modelcontextprotocol/clientCapabilities");
    self->ready |= oa_str_is(method, "notifications/initialized");
    if (!method.ptr || !oa_json_get(message, "id"))
        return;
    self->id = oa_json_text(oa_json_get(message, "id"), &self->arena).ptr;
    if (oa_str_is(method, "server/discover"))
        answer_probe(self);
    else if (oa_str_is(method, "initialize") && !is_stateless(self))
        reply(self, "{\"protocolVersion\": \"2025-06-18\"}");
    else if (is_stateless(self) ? !versioned : !self->ready)
        refuse(self, -32600);
    else if (oa_str_is(method, "tools/list"))
        list_tools(self, params);
    else
        call_tool(self, params);
}

int main(int argc, char **argv)
{
    server self = {.manner = oa_cstr(argc > 1 ? argv[1] : "handshake")};
    FILE *received = fopen("received", "a");
    if (!received)
        return 1;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0; fflush(stdout)) {
        oa_error error;
        fputs(line, received);
        fflush(received);
        take(&self, oa_json_parse(oa_cstr(line), &self.arena, &error));
    }
    free(line);
    oa_arena_free(&self.arena);
    return fclose(received);
}
