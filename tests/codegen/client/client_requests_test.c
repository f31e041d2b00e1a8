#include "oa/server.h"
#include "shop_client.h"
#include "tests/support/mock_server.h"
#include "tests/support/test.h"

#define WORDS(a, b)                                           \
    {                                                         \
        .items = (oa_str[]){OA_STR(a), OA_STR(b)}, .count = 2 \
    }

static mock_server *server;
static oa_client client;
static oa_error error;
static oa_arena heard_arena;
static mock_request heard;

static bool listen_in(void *context, const mock_request *request)
{
    (void)context;
    heard = (mock_request){.head = oa_str_copy(&heard_arena, oa_cstr(request->head)).ptr,
                           .target = oa_str_copy(&heard_arena, oa_cstr(request->target)).ptr,
                           .body = oa_str_copy(&heard_arena, request->body),
                           .connection = request->connection,
                           .arena = &heard_arena};
    bool is_picture = strcmp(request->target, "/picture") == 0;
    return mock_reply(request, is_picture ? 200 : 204, "", is_picture ? OA_STR("0") : OA_STR(""));
}

static void set_up(void)
{
    server = mock_server_start(listen_in, NULL);
    client = (oa_client){.base_url = mock_server_url(server)};
}

static void tear_down(void)
{
    mock_server_stop(server);
    oa_arena_free(&heard_arena);
}

static shop_echo_args least(void)
{
    static int64_t ids[] = {1, -2};
    return (shop_echo_args){.shelf = OA_STR("top"), .ids = {.items = ids, .count = 2}};
}

static shop_echo_args most(void)
{
    static oa_str words[] = {OA_STR_INIT("a&b"), OA_STR_INIT("é")};
    static shop_size size = {.width = {true, 3}, .unit = OA_STR_INIT("c m")};
    static shop_item item = {.name = OA_STR_INIT("fir")};
    shop_echo_args args = least();
    args.shelf = OA_STR("a/b?c#d %");
    args.q = OA_STR("1+1=2");
    args.limit = oa_some_int(0);
    args.ratio = oa_some_number(0.5);
    args.fresh = oa_some_bool(false);
    args.colour = SHOP_COLOUR_SEA_GREEN;
    args.tag = args.commas = args.spaces = args.pipes = args.x_flags = (shop_words){.items = words, .count = 2};
    args.spread = args.deep = args.whole = &size;
    args.visit = OA_STR("x; y");
    args.body = &item;
    return args;
}

static bool echo(shop_echo_args args)
{
    shop_echo_result result;
    return shop_client_echo(&client, &args, test_arena(), &result, &error);
}

static void assert_unsent(shop_echo_args args, const char *message)
{
    ck_assert(!echo(args));
    ck_assert_int_eq(error.kind, OA_ERROR_INVALID);
    assert_contains(error.message, message);
    ck_assert_ptr_null(heard.head);
}

START_TEST(what_is_unset_is_not_sent)
{
    client.base_url = test_format("%s/v2/", client.base_url);
    assert_ok(echo(least()), error);
    ck_assert_str_eq(heard.target, "/v2/shelves/top/items/1,-2.json");
    ck_assert_uint_eq(heard.body.len, 0);
    ck_assert(!mock_header(&heard, "Content-Type") && !mock_header(&heard, "Cookie"));
    ck_assert(!mock_header(&heard, "Authorization") && !mock_header(&heard, "X-Flags"));
}

START_TEST(each_style_is_written_as_openapi_spells_it)
{
    assert_ok(echo(most()), error);
    ck_assert_str_eq(heard.target,
                     "/shelves/a%2Fb%3Fc%23d%20%25/items/1,-2.json"
                     "?q=1%2B1%3D2&limit=0&ratio=0.5&fresh=false&colour=sea%20green"
                     "&tag=a%26b&tag=%C3%A9&commas=a%26b,%C3%A9&spaces=a%26b%20%C3%A9&pipes=a%26b%7C%C3%A9"
                     "&width=3&unit=c%20m&deep%5Bwidth%5D=3&deep%5Bunit%5D=c%20m"
                     "&whole=%7B%22width%22%3A3%2C%22unit%22%3A%22c%20m%22%7D");
    ck_assert_str_eq(mock_header(&heard, "X-Flags"), "a&b,é");
    ck_assert_str_eq(mock_header(&heard, "Cookie"), "visit=x%3B%20y");
    ck_assert_str_eq(mock_header(&heard, "Content-Type"), "application/json");
    assert_str(heard.body, "{\"name\":\"fir\"}");
}

static oa_str spell(const oa_operation *operation, const void *args, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < operation->parameter_count; i++)
        oa_encode_field(&operation->parameters[i].field, args, &text);
    if (operation->request.media != OA_MEDIA_NONE)
        oa_encode_field(&operation->body, args, &text);
    return oa_buf_str(&text);
}

static int remember(oa_exchange *exchange, void *args)
{
    heard.body = spell(oa_exchange_context(exchange), args, &heard_arena);
    return oa_reply_bytes(exchange, 204, NULL, (oa_str){0});
}

/* Points the client at a real server with one operation. */
static oa_server *serve(const oa_operation *operation)
{
    static oa_route route;
    static const oa_route_table table = {.api = &shop_api, .routes = &route, .route_count = 1};
    static const oa_mount mount = {.table = &table};
    static const oa_listener listener = {0};
    route = (oa_route){.operation = operation, .serve = remember};
    oa_server_options options = {
        .listeners = &listener, .listener_count = 1, .mounts = &mount, .mount_count = 1, .context = (void *)operation};
    oa_server *real = oa_server_start(&options, &error);
    assert_ok(real, error);
    client.base_url = test_format("http://127.0.0.1:%d", oa_server_port(real, 0));
    return real;
}

static shop_mark_args marks(void)
{
    static oa_str words[] = {OA_STR_INIT("a&b"), OA_STR_INIT("c")};
    static shop_page page = {.sort = {.items = words, .count = 2}};
    oa_str_list list = {.items = words, .count = 2};
    return (shop_mark_args){.dot = 1.5, .dots = list, .one = 7, .each = list, .all = list, .page = &page};
}

START_TEST(a_path_has_the_marks_of_its_styles)
{
    shop_mark_args args = marks();
    assert_ok(shop_client_mark(&client, &args, test_arena(), &(shop_mark_result){0}, &error), error);
    ck_assert_str_eq(heard.target, "/marks/.1.5/.a%26b.c/;one=7/;each=a%26b;each=c/;all=a%26b,c?sort=a%26b&sort=c");
}

START_TEST(the_server_reads_the_marks_and_misses_them)
{
    oa_server *real = serve(&shop_mark_operation);
    shop_mark_args args = marks();
    assert_ok(shop_client_mark(&client, &args, test_arena(), &(shop_mark_result){0}, &error), error);
    assert_str(heard.body, spell(&shop_mark_operation, &args, test_arena()).ptr);

    oa_http_request request = {.method = "GET",
                               .url = test_format("%s/marks/1/.a/;two=7/;each=a;b/;all=", client.base_url)};
    oa_http_reply reply;
    assert_ok(oa_http_send(NULL, &request, test_arena(), &reply, &error), error);
    ck_assert_int_eq(reply.status, 400);
    assert_contains(reply.body.ptr, "\"/path/dot\",\"message\":\"must start with \\\".\\\"");
    assert_contains(reply.body.ptr, "must start with \\\";one=");
    assert_contains(reply.body.ptr, "must start with \\\";each=");
    oa_server_stop(real);
}

START_TEST(the_server_reads_what_the_client_wrote)
{
    oa_server *real = serve(&shop_echo_operation);
    shop_echo_args args = most();
    assert_ok(echo(args), error);
    assert_str(heard.body, spell(&shop_echo_operation, &args, test_arena()).ptr);

    args.body = &(shop_item){.name = OA_STR("redwood")};
    ck_assert(!echo(args));
    ck_assert_uint_eq(error.violations.count, 1);
    assert_str(error.violations.items[0].path, "/name");
    oa_server_stop(real);
}

START_TEST(what_would_change_its_meaning_on_the_way_is_refused)
{
    shop_echo_args args = least();
    args.shelf = (oa_str){0};
    assert_unsent(args, "echo: the path parameter shelf is required");
    args.shelf = OA_STR("..");
    assert_unsent(args, "shelf cannot be \"..\"");
    args.shelf = OA_STR("");
    assert_unsent(args, "shelf cannot be \"\"");

    args = least();
    args.commas = (shop_words)WORDS("a,b", "c");
    assert_unsent(args, "commas has an item that holds the list's own separator");
    args = least();
    args.x_flags = (shop_words)WORDS("a\r\nX-Other: 1", "c");
    assert_unsent(args, "line break");

    oa_http_header_add(test_arena(), &client.cookies, "key", OA_STR("a; admin=1"));
    assert_unsent(least(), "the cookie key holds a semicolon");
    client.base_url = NULL;
    assert_unsent(least(), "base_url");
}

START_TEST(credentials_go_with_each_call)
{
    client.bearer = OA_STR("sesame");
    oa_http_header_add(test_arena(), &client.cookies, "key", OA_STR("a%2B="));
    oa_http_header_add(test_arena(), &client.query, "api key", OA_STR("b&c"));
    oa_http_header_add(test_arena(), &client.headers, "x-flags", OA_STR("mine"));
    shop_echo_args args = least();
    args.visit = OA_STR("7");
    args.x_flags = (shop_words)WORDS("a", "b");
    assert_ok(echo(args), error);
    assert_contains(heard.target, ".json?api%20key=b%26c");
    ck_assert_str_eq(mock_header(&heard, "Authorization"), "Bearer sesame");
    ck_assert_str_eq(mock_header(&heard, "Cookie"), "visit=7; key=a%2B=");
    ck_assert_str_eq(mock_header(&heard, "X-Flags"), "mine");
    ck_assert_ptr_null(strstr(heard.head, "a,b"));
}

START_TEST(other_media_types_go_as_bytes)
{
    shop_echo_args args = least();
    args.bytes = OA_STR("name\nfir\n");
    assert_ok(echo(args), error);
    ck_assert_str_eq(mock_header(&heard, "Content-Type"), "text/csv");
    assert_str(heard.body, "name\nfir\n");

    shop_put_picture_args picture = {.body = OA_STR("\x89PNG\0\xff")};
    shop_put_picture_result result;
    ck_assert(!shop_client_put_picture(&client, &picture, test_arena(), &result, &error));
    ck_assert_str_eq(error.message, "putPicture takes image/*: say which in media_type");
    picture.media_type = OA_STR("image/png");
    assert_ok(shop_client_put_picture(&client, &picture, test_arena(), &result, &error), error);
    ck_assert_str_eq(mock_header(&heard, "Content-Type"), "image/png");
    ck_assert(oa_str_equal(heard.body, picture.body));
    ck_assert(result.ok.set && result.ok.value == 0);
}

START_TEST(calls_share_a_connection_when_asked_to)
{
    client.http = oa_http_open();
    assert_ok(echo(least()) && echo(most()), error);
    ck_assert_int_eq(heard.connection, 1);
    oa_http_close(client.http);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("client_requests");
    TCase *tests = test_case(suite, "client_requests");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, what_is_unset_is_not_sent);
    tcase_add_test(tests, each_style_is_written_as_openapi_spells_it);
    tcase_add_test(tests, a_path_has_the_marks_of_its_styles);
    tcase_add_test(tests, the_server_reads_the_marks_and_misses_them);
    tcase_add_test(tests, the_server_reads_what_the_client_wrote);
    tcase_add_test(tests, what_would_change_its_meaning_on_the_way_is_refused);
    tcase_add_test(tests, credentials_go_with_each_call);
    tcase_add_test(tests, other_media_types_go_as_bytes);
    tcase_add_test(tests, calls_share_a_connection_when_asked_to);
    return suite;
}
