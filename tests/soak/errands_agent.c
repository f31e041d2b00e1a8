/* Tasks, staged changes, workflows and sessions. */
#include "tests/soak/errands.h"

#define AGENT "/agent/v1"

/* Work that is left half done is taken up by a promise, and so after the next fault. */
static bool leaves_it(client *self)
{
    return self->takes_promises && client_draw(self, 4) == 0;
}

/* A task in which the model makes one call. */
static oa_http_reply run_task(client *self, const char *tool, const char *arguments)
{
    const char *name = client_name(self);
    scripted_model_reply(self->site->model, .when = name, .calls = {{tool, arguments}});
    oa_http_reply reply =
        ask(self, "POST", AGENT "/tasks", .body = client_format(self, "{\"task\": \"%s\"}", name), .holds = DONE);
    const char *id = client_member(self, reply, "task_id");
    promise(self, "GET", client_format(self, AGENT "/tasks/%s", id), .holds = name);
    promise(self, "GET", client_format(self, AGENT "/sessions/%s/receipt", id), .holds = "completed");
    return reply;
}

void errand_task(client *self)
{
    static const scripted_call calls[] = {
        {"read_file", JSON({"path": "leg/notes.txt"})}, {"search", JSON({"path": "leg", "pattern": "heron"})},
                                                         {"observe_question", JSON({"name": "team_activity"})},
                                                          {"archive_search", JSON({"query": "weir"})},
                                                           {"run_command", JSON({"argv": ["true"]})},
                                                            {"read_file", JSON({"path": "../beyond"})},
                                                            };
    const scripted_call *chosen = &calls[client_draw(self, OA_COUNT(calls))];
    oa_http_reply reply = run_task(self, chosen->name, chosen->arguments);
    ask(self, "GET", client_format(self, AGENT "/tasks/%s", client_member(self, reply, "task_id")), .holds = DONE);
}

void errand_change(client *self)
{
    const char *file = client_format(self, "out/%s", client_name(self));
    oa_http_reply staged =
        run_task(self, "write_file", client_format(self, "{\"path\": \"%s\", \"content\": \"%s\"}", file, file));
    const char *last = strstr(staged.body.ptr, "{\"type\":\"pending\"");
    if (!last) {
        client_fail(self, "nothing was staged: %s", staged.body.ptr);
        return;
    }
    const char *id = client_member(self, (oa_http_reply){.body = oa_cstr(last)}, "id");
    const char *approve = client_format(self, AGENT "/pending/%s/approve", id);
    if (leaves_it(self)) {
        promise(self, "POST", approve, .once = true);
        promise(self, "READ", file, .to = TO_ROOT, .holds = file);
        return;
    }
    size_t choice = client_draw(self, 4);
    ask(self, "POST", choice == 0 ? client_format(self, AGENT "/pending/%s/discard", id) : approve);
    promise(self, "POST", approve, .status = 404);
    if (choice == 1)
        ask(self, "POST", "/control/v1/undo", .body = client_format(self, "{\"id\": \"%s\"}", id));
    call outcome = {.method = "READ", .path = file, .to = TO_ROOT, .status = 404};
    if (choice > 1) {
        outcome.status = 200;
        outcome.holds = file;
    }
    client_ask(self, outcome);
    client_promise(self, outcome);
}

/* Creates, replaces, and then keeps or deletes. Each body is the text around a name, and around an edition. */
static void keep_file(client *self, const char *collection, const char *content_type, const char *const around[3])
{
    const char *name = client_name(self);
    const char *path = client_format(self, "%s/%s", collection, name);
    ask(self, "POST", collection, .content_type = content_type, .status = 201,
        .body = client_format(self, "%s%s%sfirst%s", around[0], name, around[1], around[2]));
    ask(self, "PUT", path, .content_type = content_type,
        .body = client_format(self, "%s%s%ssecond%s", around[0], name, around[1], around[2]));
    ask(self, "GET", path, .holds = "second");
    if (leaves_it(self)) {
        promise(self, "GET", path, .holds = "second");
        return;
    }
    ask(self, "DELETE", path, .status = 204);
    promise(self, "GET", path, .status = 404);
}

void errand_agent_file(client *self)
{
    keep_file(self, AGENT "/agents", NULL, (const char *const[]){"{\"name\": \"", "\", \"persona\": \"", "\"}"});
}

void errand_ensemble_file(client *self)
{
    keep_file(self, AGENT "/workflows", "text/plain",
              (const char *const[]){"[ensemble]\nname = '", "'\nversion = 1\n[[step]]\nid = 'a'\ntext = '", "'\n"});
}

/* One run is in flight at a time, so starting or resuming one may be a 409. */
void errand_run(client *self)
{
    const char *name = client_name(self);
    oa_http_reply reply = ask(self, "POST", AGENT "/workflows/save/runs", .holds = "\"run_end\",\"ok\":true",
                              .body = client_format(self, "{\"input\": \"%s\"}", name), .or_status = 409);
    if (reply.status != 200)
        return;
    promise(self, "GET", client_format(self, AGENT "/runs/%s", client_member(self, reply, "run_id")),
            .holds = "\"outcome\":\"completed\"");
    promise(self, "READ", client_format(self, "out/%s", name), .to = TO_ROOT, .holds = name);
}

void errand_gate(client *self)
{
    oa_http_reply reply =
        ask(self, "POST", AGENT "/workflows/ask/runs", .body = "{}", .holds = "suspended", .or_status = 409);
    if (reply.status != 200)
        return;
    const char *id = client_member(self, reply, "run_id");
    const char *run = client_format(self, AGENT "/runs/%s", id);
    call cancel = {.method = "POST", .path = client_format(self, "/control/v1/runs/%s/cancel", id), .once = true};
    if (leaves_it(self)) {
        promise(self, "GET", run, .holds = "input_schema", .once = true);
        client_promise(self, cancel);
    } else if (ask(self, "POST", client_format(self, "%s/resume", run), .or_status = 409,
                   .body = JSON({"inputs": {"word": "onward"}})).status == 200) {
        if (!strstr(await(self, "\"outcome\"", "GET", run).body.ptr, "onward"))
            client_fail(self, "%s", ask(self, "GET", run).body.ptr);
        promise(self, "GET", run, .holds = "onward");
        return;
    } else {
        client_ask(self, cancel);
    }
    promise(self, "GET", run, .holds = "\"outcome\":\"cancelled\"");
}

void errand_session(client *self)
{
    const char *name = client_name(self);
    oa_http_reply opened = ask(self, "POST", AGENT "/sessions", .status = 201,
                               .body = client_format(self, "{\"kind\": \"external\", \"name\": \"%s\"}", name));
    const char *session = client_format(self, AGENT "/sessions/%s", client_member(self, opened, "id"));
    oa_http_header secret = {OA_STR("x-conifer-session-secret"), oa_cstr(client_member(self, opened, "secret"))};
    ask(self, "POST", client_format(self, "%s/heartbeat", session),
        .body = JSON({"last_event": "linking"}), .header = secret);
    call end = {.method = "POST",
                .path = client_format(self, "%s/end", session),
                .body = client_format(self, "{\"outcome\": \"completed\", \"summary\": \"%s\"}", name),
                .header = secret,
                .once = true};
    if (leaves_it(self))
        client_promise(self, end);
    else
        client_ask(self, end);
    promise(self, "GET", client_format(self, "%s/receipt", session), .holds = name);
}
