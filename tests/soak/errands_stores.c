/* The recorder, observe and the archive, each of which has stores of its own. */
#include "tests/soak/errands.h"

#include "engine/base/durable.h"

#include <time.h>

#define WRITE_HEADER OA_STR("x-conifer-recorder-write")

static call turn_for(client *self, const char *rack, const char *write_token)
{
    const char *name = client_name(self);
    /* clang-format off */
    const char *batch = client_format(self,
        JSON({"rack_id": "%s", "session_key": "client-%d", "events": [{
              "kind": "turn", "event_id": "evt_%s", "seq": %lld, "ts_ms": %lld, "operation": "chat",
              "dialect": "openai-chat", "venue": "local", "status": "served",
              "request_delta": {"prefix_hash": "p", "full": true,
                                "new_messages": [{"role": "user", "parts": [{"type": "text", "text": "%s"}]}]}}]}),
        rack, self->number, name, (long long)self->names, time(NULL) * 1000LL, name);
    /* clang-format on */
    return (call){.method = "POST",
                  .path = "/recorder/v1/ingest",
                  .body = batch,
                  .header = {WRITE_HEADER, oa_cstr(write_token)},
                  .holds = "\"accepted\":1"};
}

void errand_record(client *self)
{
    call turn = turn_for(self, "rack_app", self->site->write_token);
    client_ask(self, turn);
    turn.holds = "\"deduped\":1";
    client_promise(self, turn);
}

/* The life of a rack, which is the client's own. */
void errand_purge(client *self)
{
    const char *rack = client_format(self, "rack_client-%d", self->number);
    const char *path = client_format(self, "/recorder/v1/racks/%s", rack);
    oa_http_reply armed = ask(self, "PUT", path, .body = JSON({"armed": "true"}));
    call turn = turn_for(self, rack, client_member(self, armed, "write_token"));
    client_ask(self, turn);
    ask(self, "POST", "/observe/v1/query", .holds = "\"turns\"",
        .body = client_format(
            self, JSON({"surface": "transcript", "query": {"measures": ["turns"],
                                          "filters": {"field": "rack_id", "op": "eq", "value": "%s"}}}),
                        rack));
    ask(self, "DELETE", client_format(self, "%s/history", path));
    turn.status = 403;
    turn.holds = NULL;
    client_promise(self, turn);
}

void errand_commit(client *self)
{
    const char *name = client_name(self);
    process_job job = {.command.argv =
                           PROCESS_ARGV("git", "-C", self->site->repository, "commit", "--allow-empty", "-m", name)};
    process_result result;
    oa_error error;
    if (!process_run(&job, &self->arena, &result, &error) || result.exit.status != 0)
        client_fail(self, "cannot commit in %s", self->site->repository);
    ask(self, "POST", "/control/v1/observe/sweep", .status = 202);
    oa_http_reply swept = await(self, "\"busy\":false", "GET", "/control/v1/observe/sweep");
    call query = {.method = "POST",
                  .path = "/observe/v1/query",
                  .body = client_format(self, JSON({"surface": "git", "query": {"dimensions": ["subject"],
                                        "filters": {"field": "subject", "op": "eq", "value": "%s"}}}),
                                                    name),
                                                   .holds = client_format(self, "{\"subject\":\"%s\"}", name)};
    if (strstr(swept.body.ptr, "\"fault\""))
        client_fail(self, "%s", swept.body.ptr);
    client_ask(self, query);
    client_promise(self, query);
}

void errand_query(client *self)
{
    ask(self, "POST", "/observe/v1/questions/team_activity", .body = JSON({"surface": "git"}), .holds = "\"Ann\"");
}

static void import(client *self, const char *session)
{
    /* clang-format off */
    const char *log = client_format(self,
        JSON({"type": "user", "uuid": "%s-1", "sessionId": "%s", "timestamp": "2026-03-01T10:00:00Z",
              "message": {"role": "user", "content": "Where is the heron %s?"}}) "\n", session, session, session);
    /* clang-format on */
    oa_error error;
    if (!durable_replace(client_format(self, "%s/inbox/%s.jsonl", self->site->home, session), oa_cstr(log), 0600,
                         &error))
        client_fail(self, "%s", error.message);
    oa_http_reply queued = ask(self, "POST", "/api/ingest", .to = TO_CONTROL, .status = 202,
                               .body = client_format(self, "{\"path\": \"%s.jsonl\"}", session));
    const char *status = client_format(self, "/api/maintenance/status/%s", client_member(self, queued, "operation_id"));
    await(self, "ed\"", "GET", status, .to = TO_CONTROL); /* completed or failed */
    ask(self, "GET", status, .to = TO_CONTROL, .holds = "\"completed\"");
}

/* Without promises a few sessions do. Searching ever more would fill page caches, in which a leak could hide. */
void errand_import(client *self)
{
    const char *session =
        self->takes_promises ? client_name(self) : client_format(self, "c%ds%zux", self->number, client_draw(self, 16));
    import(self, session);
    call search = {.method = "GET",
                   .path = client_format(self, "/api/sessions?query=%s", session),
                   .to = TO_CONTROL,
                   .holds = client_format(self, "claude-code-session:%s", session)};
    client_ask(self, search);
    client_promise(self, search);
}

void errand_note(client *self)
{
    const char *name = client_name(self);
    ask(self, "POST", "/api/user/saved-views", .to = TO_CONTROL, .status = 201,
        .body = client_format(self, JSON({"view_id": "%s", "name": "%s", "query": {"query": "heron"}}), name, name));
    promise(self, "GET", client_format(self, "/api/user/saved-views/%s", name), .to = TO_CONTROL, .holds = "heron");
}

void errand_search(client *self)
{
    static const char *const paths[] = {
        "/api/sessions?limit=5",
        "/api/sessions?query=heron&limit=2",
        "/api/query-units?expression=messages%20where%20text:heron&limit=5",
    };
    ask(self, "GET", paths[client_draw(self, OA_COUNT(paths))], .to = TO_CONTROL);
}
