#include "shop_client.h"
#include "tests/support/mock_server.h"
#include "tests/support/test.h"

#include <stdatomic.h>

#define STREAM_HEAD "HTTP/1.1 200 OK\r\nContent-Type: application/x-ndjson\r\nContent-Length: 9999\r\n\r\n"

static mock_server *server;
static oa_client client;
static oa_error error;
static shop_get_item_result result;
static const char *_Atomic script;
static atomic_bool stays_open;

static bool play(void *context, const mock_request *request)
{
    (void)context;
    mock_send(request, oa_cstr(script));
    return stays_open;
}

static void set_up(void)
{
    server = mock_server_start(play, NULL);
    client = (oa_client){.base_url = mock_server_url(server)};
}

static void tear_down(void)
{
    mock_server_stop(server);
}

static void answer(int status, const char *media_type, const char *body)
{
    script = test_format("HTTP/1.1 %d X\r\nContent-Type: %s\r\nContent-Length: %zu\r\n\r\n%s", status, media_type,
                         strlen(body), body);
}

static bool get(int status, const char *media_type, const char *body)
{
    answer(status, media_type, body);
    return shop_client_get_item(&client, NULL, test_arena(), &result, &error);
}

START_TEST(only_the_member_of_the_reply_that_came_is_set)
{
    assert_ok(get(200, "application/json; charset=utf-8", JSON({"name": "fir", "colour": "red"})), error);
    assert_str(result.ok->name, "fir");
    ck_assert(result.ok->colour == SHOP_COLOUR_RED && !result.no_content && !result.not_found);

    assert_ok(get(204, "application/json", ""), error);
    ck_assert(result.no_content && !result.ok && result.http.status == 204);

    assert_ok(get(200, "IMAGE/png", "\x89PNG"), error);
    ck_assert(!result.ok && oa_str_is(result.ok_other, "\x89PNG"));

    assert_ok(get(200, "text/html", JSON({"name": "yew"})), error);
    assert_str(result.ok->name, "yew");
}

START_TEST(what_a_newer_server_adds_is_tolerated)
{
    assert_ok(get(200, "application/json", JSON({"name": "redwood", "colour": "mauve", "height": 100})), error);
    assert_str(result.ok->name, "redwood");
    ck_assert_int_eq(result.ok->colour, OA_UNRECOGNIZED);
}

START_TEST(a_refusal_is_an_error_and_a_typed_member)
{
    ck_assert(!get(404, "application/json", JSON({"code": 7, "message": "felled"})));
    ck_assert(error.kind == OA_ERROR_NOT_FOUND && result.not_found->code == 7 && !result.ok);
    ck_assert_str_eq(error.message, "felled");

    ck_assert(!get(503, "text/plain", "closed for lunch\n"));
    ck_assert_int_eq(error.kind, OA_ERROR_UNAVAILABLE);
    ck_assert_str_eq(error.message, "closed for lunch");
    assert_str(result.server_error, "closed for lunch\n");

    ck_assert(!get(404, "text/html", "<h1>No</h1>"));
    ck_assert(error.kind == OA_ERROR_NOT_FOUND && !result.not_found);
    ck_assert_str_eq(error.message, "getItem was answered with the status 404");
    assert_str(result.http.body, "<h1>No</h1>");

    ck_assert(!get(429, "application/problem+json", JSON({"title": "Slow down", "detail": "ten a minute"})));
    ck_assert_int_eq(error.kind, OA_ERROR_BUSY);
    ck_assert_str_eq(error.message, "ten a minute");
}

START_TEST(a_success_that_the_contract_does_not_describe_is_an_error)
{
    ck_assert(!get(200, "application/json", JSON({"name": 5})));
    ck_assert(error.kind == OA_ERROR_UNAVAILABLE && !result.ok);
    assert_contains(error.message, "the reply to getItem breaks its contract: /name");
    ck_assert(!get(200, "application/json", ""));
    assert_contains(error.message, "breaks its contract");

    ck_assert(!get(202, "application/json", JSON({"code": 1, "new": true})));
    assert_contains(error.message, "202, which its contract lacks");
    shop_fault fault;
    assert_ok(oa_client_decode(&result.http, &shop_fault_descriptor, test_arena(), &fault, &error), error);
    ck_assert_int_eq(fault.code, 1);
}

static bool keep_bytes(void *kept, oa_str bytes, oa_error *unused)
{
    (void)unused;
    oa_buf_add(kept, bytes);
    return true;
}

START_TEST(a_body_past_the_limit_fails_unless_it_is_taken_as_it_arrives)
{
    client.max_body = 4;
    ck_assert(!get(200, "image/png", "12345"));
    ck_assert_int_eq(error.kind, OA_ERROR_TOO_LARGE);

    oa_buf kept = {.arena = test_arena()};
    client.on_bytes = keep_bytes;
    client.context = &kept;
    assert_ok(get(200, "image/png", "12345"), error);
    assert_str(oa_buf_str(&kept), "12345");
}

START_TEST(a_cookie_that_the_server_sets_can_be_read)
{
    script = "HTTP/1.1 204 X\r\nSet-Cookie: other=1\r\nset-cookie: key=a=b; Path=/; HttpOnly\r\n\r\n";
    assert_ok(shop_client_get_item(&client, NULL, test_arena(), &result, &error), error);
    assert_str(oa_client_cookie(&result.http, "key"), "a=b");
    ck_assert_ptr_null(oa_client_cookie(&result.http, "Path").ptr);
}

static bool note_event(void *notes, const shop_event *event, oa_error *cause)
{
    if (event->which == SHOP_EVENT_IS_CLOSED)
        return oa_fail(cause, OA_ERROR_CANCELLED, "seen enough");
    bool is_new = event->which == OA_UNRECOGNIZED;
    oa_buf_printf(notes, "%s ",
                  (is_new ? oa_json_string(oa_json_get(event->unrecognized, "type")) : event->sold.name).ptr);
    return true;
}

static bool watch(const char *expected)
{
    oa_buf notes = {.arena = test_arena()};
    shop_watch_result watched;
    bool ended = shop_client_watch(&client, NULL, &(shop_watch_stream){.context = &notes, .ok = note_event},
                                   test_arena(), &watched, &error);
    assert_str(oa_buf_str(&notes), expected);
    ck_assert(watched.ok == ended);
    return ended;
}

START_TEST(a_stream_gives_each_line_and_unknown_variants_too)
{
    answer(200, "application/x-ndjson",
           JSON({"type": "sold", "name": "fir"}) "\r\n\n" JSON({"type": "restocked"}) "\n" JSON({"type": "sold", "name": "yew"}));
    assert_ok(watch("fir restocked yew "), error);
    shop_watch_result unheard;
    assert_ok(shop_client_watch(&client, NULL, NULL, test_arena(), &unheard, &error), error);
}

START_TEST(lines_come_before_the_end_and_a_callback_can_hang_up)
{
    stays_open = true;
    script = STREAM_HEAD JSON({"type": "sold", "name": "fir"}) "\n" JSON({"type": "closed"}) "\n";
    ck_assert(!watch("fir "));
    ck_assert_str_eq(error.message, "seen enough");
}

START_TEST(a_stream_that_is_cut_off_or_garbled_fails)
{
    script = STREAM_HEAD JSON({"type": "sold", "name": "fir"}) "\n{\"type\"";
    ck_assert(!watch("fir "));
    assert_contains(error.message, "lost the connection");
    answer(200, "application/x-ndjson", JSON({"type": "sold"}) "\n");
    ck_assert(!watch(""));
    assert_contains(error.message, "the reply to watch breaks its contract: /name is required");
}

static bool always(void *context)
{
    return context == &client;
}

START_TEST(a_silent_server_can_be_given_up_on)
{
    stays_open = true;
    script = STREAM_HEAD;
    client.stall_timeout_ms = 50;
    ck_assert(!watch(""));
    assert_contains(error.message, "sent nothing for");
    client = (oa_client){.base_url = client.base_url, .cancelled = always, .context = &client};
    ck_assert(!watch(""));
    ck_assert_int_eq(error.kind, OA_ERROR_CANCELLED);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("client_replies");
    TCase *tests = test_case(suite, "client_replies");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, only_the_member_of_the_reply_that_came_is_set);
    tcase_add_test(tests, what_a_newer_server_adds_is_tolerated);
    tcase_add_test(tests, a_refusal_is_an_error_and_a_typed_member);
    tcase_add_test(tests, a_success_that_the_contract_does_not_describe_is_an_error);
    tcase_add_test(tests, a_body_past_the_limit_fails_unless_it_is_taken_as_it_arrives);
    tcase_add_test(tests, a_cookie_that_the_server_sets_can_be_read);
    tcase_add_test(tests, a_stream_gives_each_line_and_unknown_variants_too);
    tcase_add_test(tests, lines_come_before_the_end_and_a_callback_can_hang_up);
    tcase_add_test(tests, a_stream_that_is_cut_off_or_garbled_fails);
    tcase_add_test(tests, a_silent_server_can_be_given_up_on);
    return suite;
}
