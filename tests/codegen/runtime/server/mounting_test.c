/* Listeners, mounts, and the callbacks through which a mounter sets policy. */
#include "sample_server.h"

#include <stdio.h>

static int deny(oa_exchange *exchange, oa_error_kind kind, const char *why)
{
    oa_error error;
    oa_error_set(&error, kind, "%s", why);
    return oa_refuse(exchange, oa_error_status(kind), &error);
}

static int require_token(oa_exchange *exchange)
{
    if (oa_str_is(oa_exchange_header(exchange, "authorization"), "secret"))
        return 0;
    oa_reply_header(exchange, "WWW-Authenticate", OA_STR("Bearer"));
    return deny(exchange, OA_ERROR_UNAUTHENTICATED, "no token");
}

START_TEST(the_gate_comes_first)
{
    sample_start((oa_server_options){.gate = require_token});
    const char *requests[] = {"GET /items/a", "GET /nowhere", "DELETE /notes", "GET /%", "GET /items/a?limit=x"};
    const int statuses[] = {200, 404, 405, 400, 400};
    for (size_t i = 0; i < OA_COUNT(requests); i++) {
        wire_reply refused = sample_ask(requests[i], "", NULL);
        assert_reply(refused, 401, "{\"error\":{\"code\":\"unauthorized\",\"message\":\"no token\"}}");
        assert_contains(refused.head, "WWW-Authenticate: Bearer\r\n");
        ck_assert_int_eq(sample_ask(requests[i], "Authorization: secret\r\n", NULL).status, statuses[i]);
    }
    /* The body never comes. */
    assert_reply(sample_ask("POST /notes", "Content-Length: 10\r\n", NULL), 401, "no token");
}
END_TEST

static int refuse_without_replying(oa_exchange *exchange)
{
    (void)exchange;
    return 403;
}

static int reply_without_refusing(oa_exchange *exchange)
{
    deny(exchange, OA_ERROR_DENIED, "no");
    return 0;
}

static int must_not_run(oa_exchange *exchange)
{
    (void)exchange;
    ck_abort_msg("the handler ran");
    return 0;
}

START_TEST(a_careless_gate_stays_shut)
{
    sample_start((oa_server_options){.gate = _i == 0 ? refuse_without_replying : reply_without_refusing,
                                     .context = &(sample_action){must_not_run}});
    ck_assert_int_eq(sample_get("/act").status, _i == 0 ? 500 : 403);
    sample_stop();
}
END_TEST

static int describe(oa_exchange *exchange)
{
    const oa_request *request = oa_exchange_request(exchange);
    oa_str text = oa_str_format(
        oa_exchange_arena(exchange), "%s|%s|%.*s|%s|%s|%zu|%s|%d|%s|%.*s|%.*s|%.*s", request->method, request->path.ptr,
        OA_STR_ARG(request->query), request->operation ? request->operation->id : "",
        request->api ? request->api->title : "", request->listener, request->peer_address, request->peer_is_loopback,
        (const char *)oa_exchange_context(exchange), OA_STR_ARG(oa_exchange_path_value(exchange, "id")),
        OA_STR_ARG(oa_exchange_query(exchange, "q")), OA_STR_ARG(oa_exchange_cookie(exchange, "c")));
    return oa_reply_bytes(exchange, 200, "text/plain", text);
}

START_TEST(mounts_choose_their_listeners)
{
    const oa_mount mounts[] = {
        {.table = &sample_routes, .context = "both"},
        {.table = &sample_routes, .context = "second", .prefix = "/v2", .listeners = 1 << 1},
    };
    oa_server *server = sample_start((oa_server_options){.listeners = (oa_listener[]){{0}, {.address = "localhost"}},
                                                         .listener_count = 2,
                                                         .mounts = mounts,
                                                         .mount_count = 2,
                                                         .context = "server",
                                                         .gate = describe});
    int second = oa_server_port(server, 1);
    assert_str(sample_ask("GET /items/a%20b?q=c+d", "Cookie: c=e\r\n", NULL).body,
               "GET|/items/a%20b|q=c+d|getItem|Sample|0|127.0.0.1|1|both|a b|c d|e");
    assert_str(sample_get("/v2/items/a").body, "GET|/v2/items/a||||0|127.0.0.1|1|server|||");
    assert_str(wire_ask(second, wire_request("GET /v2/items/a", "", NULL)).body,
               "GET|/v2/items/a||getItem|Sample|1|127.0.0.1|1|second|a||");
    assert_str(wire_ask(second, wire_request("GET /notes", "", NULL)).body,
               "GET|/notes|||Sample|1|127.0.0.1|1|both|||");
}
END_TEST

static int refuse_as_server(oa_exchange *exchange, int status, const oa_error *error)
{
    return oa_reply_bytes(exchange, status, "text/plain",
                          oa_str_format(oa_exchange_arena(exchange), "server: %s", error->message));
}

static int refuse_as_note(oa_exchange *exchange, int status, const oa_error *error)
{
    oa_str text = oa_str_format(oa_exchange_arena(exchange), "note: %zu, %s", error->violations.count,
                                oa_exchange_data(exchange) ? "checked" : "unchecked");
    return oa_reply_bytes(exchange, status == 400 ? 422 : status, "text/plain", text);
}

static int check_note(oa_exchange *exchange)
{
    int refused = require_token(exchange);
    oa_exchange_set_data(exchange, exchange);
    return refused;
}

static void configure_note(void *context, const oa_operation *operation, oa_hooks *hooks)
{
    if (operation == &sample_add_note)
        *hooks = *(const oa_hooks *)context;
}

static void start_with_note_hooks(oa_hooks hooks)
{
    sample_start((oa_server_options){
        .mounts = &(oa_mount){.table = &sample_routes, .context = &hooks, .configure = configure_note},
        .mount_count = 1,
        .refuse = refuse_as_server});
}

START_TEST(hooks_serve_one_operation)
{
    start_with_note_hooks((oa_hooks){.check = check_note, .max_body = 20, .refuse = refuse_as_note});
    const char *token = "Authorization: secret\r\n";
    const char *large = JSON({"title": "more than twenty bytes"});
    assert_reply(sample_ask("POST /notes?limit=x", "Content-Length: 99\r\n", NULL), 401, "note: 0, unchecked");
    assert_reply(sample_ask("POST /notes?limit=x", token, "{}"), 422, "note: 2, checked");
    assert_reply(sample_ask("POST /notes", token, large), 413, "note: 0");
    assert_reply(sample_ask("PUT /notes", "", large), 200, "twenty");
    assert_reply(sample_ask("PUT /notes", "", "{}"), 400, "server: /title is required");
    assert_reply(sample_get("/nowhere"), 404, "server: nothing is served at /nowhere");
    assert_reply(wire_ask(sample_port(), "nonsense\r\n\r\n"), 400, "server: the request's head is malformed");
}
END_TEST

START_TEST(a_handler_may_validate)
{
    start_with_note_hooks((oa_hooks){.handler_validates = true, .any_media_type = true});
    assert_reply(sample_ask("POST /notes", "Content-Type: text/html\r\n", JSON({"title": 1})), 202, "{\"title\":1}");
    assert_reply(sample_ask("POST /notes", "", "{"), 400, "not valid JSON");
    assert_reply(sample_ask("POST /notes?limit=x", "", "{}"), 400, "/query/limit");
}
END_TEST

static int serve_page(oa_exchange *exchange)
{
    bool is_page = oa_str_ends_with(oa_exchange_request(exchange)->path, "s");
    return is_page ? oa_reply_bytes(exchange, 200, "text/html", OA_STR("page")) : 0;
}

START_TEST(the_fallback_sees_unknown_paths)
{
    sample_start((oa_server_options){.fallback = serve_page});
    assert_reply(sample_get("/docs"), 200, "page");
    assert_reply(sample_get("/other"), 404, "not_found");
    wire_reply wrong_method = sample_get("/notes");
    assert_reply(wrong_method, 405, "method_not_allowed");
    assert_contains(wrong_method.head, "Allow: POST, PUT\r\n");
}
END_TEST

static void log_to(void *context, const oa_log_entry *entry)
{
    fprintf(context, "[%s %s %d %zu]", entry->request->method, entry->request->path.ptr, entry->status,
            entry->bytes_sent);
}

static size_t size_of(wire_reply reply)
{
    return strlen(reply.head) + reply.body.len;
}

START_TEST(every_reply_is_logged)
{
    FILE *log = fopen("log", "we");
    sample_start((oa_server_options){.log = log_to, .context = log});
    size_t served = size_of(sample_get("/items/a?q=private"));
    size_t unparsed = size_of(wire_ask(sample_port(), "nonsense\r\n\r\n"));
    sample_stop();
    fclose(log);
    assert_contains(test_read_file("log"), test_format("[GET /items/a 200 %zu]", served));
    assert_contains(test_read_file("log"), test_format("[  400 %zu]", unparsed));
}
END_TEST

static oa_error failure_of(oa_listener listener, size_t mount_count)
{
    const oa_mount mounts[] = {{.table = &sample_routes}, {.table = &sample_routes}};
    oa_server_options options = {
        .listeners = &listener, .listener_count = 1, .mounts = mounts, .mount_count = mount_count};
    oa_error error = {0};
    ck_assert_ptr_null(oa_server_start(&options, &error));
    return error;
}

START_TEST(a_failed_start_says_why)
{
    oa_error error = failure_of((oa_listener){.port = sample_port()}, 1);
    ck_assert_int_eq(error.kind, OA_ERROR_CONFLICT);
    assert_contains(error.message, test_format("127.0.0.1:%d", sample_port()));
    error = failure_of((oa_listener){.address = "::1"}, 1);
    assert_contains(error.message, "not an IPv4 address");
    error = failure_of((oa_listener){.port = 65536}, 1);
    assert_contains(error.message, "65535");
    error = failure_of((oa_listener){0}, 2);
    assert_contains(error.message, "both take GET /items/{id}");
    ck_assert_ptr_null(oa_server_start(&(oa_server_options){0}, &error));
    assert_contains(error.message, "listeners");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("mounting");
    TCase *tests = sample_case(suite, "mounting");
    tcase_add_test(tests, the_gate_comes_first);
    tcase_add_loop_test(tests, a_careless_gate_stays_shut, 0, 2);
    tcase_add_test(tests, mounts_choose_their_listeners);
    tcase_add_test(tests, hooks_serve_one_operation);
    tcase_add_test(tests, a_handler_may_validate);
    tcase_add_test(tests, the_fallback_sees_unknown_paths);
    tcase_add_test(tests, every_reply_is_logged);
    tcase_add_test(tests, a_failed_start_says_why);
    return suite;
}
