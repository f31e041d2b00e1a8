/* The Host's own routes, peers, inference, the lab, the proxy and canopy. */
#include "tests/soak/errands.h"

#define MESSAGES "\"messages\": [{\"role\": \"user\", \"content\": \"" GREETING "\"}]"
#define CHAT_BODY "{\"model\": \"m\", " MESSAGES "}"

#define LOOKS_IN_A_ROW 8

/* None of these reads more as history grows, which would rightly take more memory. */
void errand_look(client *self)
{
    static const char *const paths[] = {
        "/health",
        "/host/v1/health",
        "/host/v1/info",
        "/host/v1/telemetry",
        "/host/v1/served",
        "/host/v1/sessions",
        "/host/v1/harnesses",
        "/agent/v1/tools",
        "/agent/v1/agents",
        "/agent/v1/pending",
        "/agent/v1/sessions",
        "/agent/v1/workflows/ask",
        "/agent/v1/workflows/runs",
        "/observe/v1/surfaces",
        "/observe/v1/surfaces/git/schema",
        "/recorder/v1/racks",
        "/canopy/v1/instances",
        "/healthz/live",
        "/api/read-view-profiles",
    };
    for (int i = 0; i < LOOKS_IN_A_ROW; i++)
        ask(self, "GET", paths[client_draw(self, OA_COUNT(paths))], .to = TO_CONTROL);
}

/* Refusals have paths of their own on which to leak. */
void errand_blunder(client *self)
{
    static const call blunders[] = {
        {.method = "GET", .path = "/nowhere", .status = 404},
        {.method = "GET", .path = "/agent/v1/tasks/t0", .status = 404},
        {.method = "GET", .path = "/host/v1/info", .token = "wrong", .status = 401},
        {.method = "DELETE", .path = "/health", .status = 405},
        {.method = "POST", .path = "/agent/v1/tasks", .body = "{\"task\": ", .status = 400},
        {.method = "POST", .path = "/agent/v1/workflows", .body = "[[", .content_type = "text/plain", .status = 400},
        {.method = "POST", .path = CHAT, .body = "{\"messages\": 1}", .status = 400},
        {.method = "POST", .path = "/recorder/v1/ingest", .body = "{}", .status = 403},
        {.method = "POST", .path = "/observe/v1/query", .body = "{\"surface\": \"git\", \"query\": 1}", .status = 400},
        {.method = "GET", .path = "/api/query-units?expression=((", .to = TO_CONTROL, .status = 400},
    };
    client_ask(self, blunders[client_draw(self, OA_COUNT(blunders))]);
}

void errand_hang_up(client *self)
{
    static const call streams[] = {
        {.method = "POST", .path = "/agent/v1/tasks", .body = "{\"task\": \"" ENDLESS "\"}"},
        {.method = "POST",
         .path = "/v1/responses",
         .body = "{\"model\": \"m\", \"stream\": true, \"input\": \"" ENDLESS "\"}"},
        {.method = "POST",
         .path = "/agent/v1/workflows/save/runs",
         .body = JSON({"input": "left"}), .or_status = 409}, {.method = "GET", .path = "/api/events", .to = TO_CONTROL},
        };
    call stream = streams[client_draw(self, OA_COUNT(streams))];
    stream.hangs_up = true;
    client_ask(self, stream);
}

void errand_peer(client *self)
{
    const char *name = client_name(self);
    oa_http_reply minted = ask(self, "POST", "/host/v1/peers", .body = client_format(self, "{\"name\": \"%s\"}", name));
    call visit = {.method = "GET", .path = "/host/v1/info", .token = client_member(self, minted, "token")};
    client_ask(self, visit);
    if (client_draw(self, 2) == 0) {
        ask(self, "POST", client_format(self, "/host/v1/peers/%s/revoke", name));
        visit.status = 403;
        client_ask(self, visit);
    }
    client_promise(self, visit);
}

void errand_chat(client *self)
{
    static const struct {
        const char *path, *body;
    } chats[] = {
        {CHAT, CHAT_BODY},
        {CHAT, "{\"model\": \"m\", \"stream\": true, " MESSAGES "}"},
        {"/api/chat", CHAT_BODY},
        {"/v1/responses", "{\"model\": \"m\", \"input\": \"" GREETING "\"}"},
    };
    size_t chosen = client_draw(self, OA_COUNT(chats));
    ask(self, "POST", chats[chosen].path, .body = chats[chosen].body, .holds = GREETED);
}

void errand_store_session(client *self)
{
    oa_http_reply reply = ask(self, "POST", CHAT, .body = CHAT_BODY, .holds = GREETED,
                              .header = {OA_STR("x-conifer-session"), OA_STR("new")});
    oa_str id = oa_http_header_find(reply.headers, "x-conifer-session");
    call revoke = {
        .method = "POST",
        .path = client_format(self, "/agent/v1/sessions/%.*s/revoke", OA_STR_ARG(id)),
        .header = {OA_STR("x-conifer-session-secret"), oa_http_header_find(reply.headers, "x-conifer-session-secret")},
        .once = true,
    };
    if (self->takes_promises)
        client_promise(self, revoke);
    else
        client_ask(self, revoke);
}

void errand_completion(client *self)
{
    ask(self, "POST", CHAT, .body = "{\"model\": \"m\", \"max_tokens\": 4, " MESSAGES "}", .holds = "finish_reason");
}

static const char *quote(client *self, const char *text)
{
    return oa_json_text(&(oa_json){.kind = OA_JSON_STRING, .string = oa_cstr(text)}, &self->arena).ptr;
}

void errand_kernel(client *self)
{
    const char *source = client_member(self, ask(self, "GET", "/lab/v1/ops/add/stub"), "source");
    ask(self, "POST", "/lab/v1/kernels", .status = 201,
        .body = client_format(self, "{\"name\": \"mine\", \"source\": %s}", quote(self, source)));
    ask(self, "POST", "/lab/v1/bindings", .body = JSON({"kernel": "mine"}));
    ask(self, "POST", "/lab/v1/parity/run");
    ask(self, "GET", "/lab/v1/graph", .holds = "mine");
    ask(self, "DELETE", "/lab/v1/bindings");
}

void errand_proxy_call(client *self)
{
    const char *terms =
        client_format(self, "{\"terms\": {\"upstream\": \"%s\", " PRICES "}}", scripted_model_url(self->site->model));
    oa_http_reply minted = ask(self, "POST", "/proxy/v1/tokens", .to = TO_PROXY, .body = terms, .status = 201);
    ask(self, "POST", CHAT, .to = TO_PROXY, .token = client_member(self, minted, "token"), .holds = GREETED,
        .body = "{\"model\": \"m\", \"stream\": true, " MESSAGES "}");
    const char *account = client_format(self, "/proxy/v1/tokens/%s", client_member(self, minted, "id"));
    ask(self, "DELETE", account, .to = TO_PROXY);
    promise(self, "GET", account, .to = TO_PROXY);
}

void errand_leg(client *self)
{
    oa_http_reply started =
        ask(self, "POST", "/canopy/v1/run",
            .body = "{\"instance\": \"worker\", \"cwd\": \"leg\", \"budget_usd\": 1, \"goal\": \"" GREETING "\"}");
    const char *events = client_format(self, "/canopy/v1/tasks/%s/events", client_member(self, started, "task"));
    promise(self, "GET", events, .holds = "task_settled");
    await(self, "task_settled", "GET", events);
    ask(self, "GET", events, .holds = GREETED);
    promise(self, "GET", events, .holds = GREETED);
}
