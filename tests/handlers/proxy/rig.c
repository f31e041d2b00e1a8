#include "tests/handlers/proxy/rig.h"

#include "engine/base/words.h"

#include <pthread.h>
#include <stdlib.h>

#define STOP_PATIENCE_MS 60000

test_proxy test_proxy_start_argv(const char *const *flags)
{
    oa_error error;
    word_list argv = {.arena = test_arena()};
    words_add(&argv, CONIFER_PROGRAM, "proxy", "--port=0");
    words_add_all(&argv, flags);
    test_proxy proxy = {.child = process_start(&(process_command){.argv = words_finish(&argv)},
                                               (process_streams){.err = PROCESS_INHERIT}, &error)};
    assert_ok(proxy.child, error);
    test_wait_until(proxy_link_find(getenv("CONIFER_HOME"), test_arena(), &proxy.link, &error));
    return proxy;
}

void test_proxy_stop(test_proxy proxy)
{
    ck_assert_int_eq(process_stop(proxy.child, STOP_PATIENCE_MS).status, 0);
}

void test_proxy_kill(test_proxy proxy)
{
    process_stop(proxy.child, 0);
}

proxy_minted_token test_mint(test_proxy proxy, const char *upstream, const char *terms)
{
    oa_error error;
    proxy_terms decoded;
    proxy_minted_token token;
    oa_str text = oa_str_format(test_arena(), "{\"upstream\": \"%s\", " PRICES "%s}", upstream, terms);
    assert_ok(proxy_terms_decode(text, test_arena(), &decoded, &error), error);
    assert_ok(proxy_link_mint(&proxy.link, &decoded, test_arena(), &token, &error), error);
    return token;
}

proxy_account test_account(test_proxy proxy, proxy_minted_token token)
{
    oa_error error;
    proxy_get_token_result result;
    const proxy_get_token_args args = {.id = token.id};
    assert_ok(proxy_client_get_token(&proxy.link.client, &args, test_arena(), &result, &error), error);
    return *result.ok;
}

proxy_account test_revoke(test_proxy proxy, proxy_minted_token token)
{
    oa_error error;
    proxy_revoke_token_result result;
    const proxy_revoke_token_args args = {.id = token.id};
    assert_ok(proxy_client_revoke_token(&proxy.link.client, &args, test_arena(), &result, &error), error);
    return *result.ok;
}

static oa_http_request compose(test_proxy proxy, proxy_minted_token token, const char *path, const char *body)
{
    oa_http_request request = {.method = body ? "POST" : "GET",
                               .url = test_format("%s%s", proxy.link.address.url.ptr, path),
                               .body = oa_cstr(body)};
    oa_http_header_add(test_arena(), &request.headers, "Authorization",
                       oa_cstr(test_format("Bearer %s", token.token.ptr)));
    oa_http_header_add(test_arena(), &request.headers, "Content-Type", OA_STR("application/json"));
    return request;
}

oa_http_reply test_call(test_proxy proxy, proxy_minted_token token, const char *path, const char *body)
{
    oa_error error;
    oa_http_reply reply;
    oa_http_request request = compose(proxy, token, path, body);
    assert_ok(oa_http_send(NULL, &request, test_arena(), &reply, &error), error);
    return reply;
}

struct background_call {
    oa_http_request request;
    pthread_t thread;
    _Atomic bool has_bytes;
    _Atomic bool hangs_up;
    int status;
};

static bool note_bytes(void *context, oa_str bytes, oa_error *error)
{
    (void)bytes;
    (void)error;
    ((background_call *)context)->has_bytes = true;
    return true;
}

static bool hangs_up(void *context)
{
    return ((background_call *)context)->hangs_up;
}

static void *send_call(void *context)
{
    background_call *call = context;
    oa_arena arena = {0};
    oa_error error;
    oa_http_reply reply;
    call->status = oa_http_send(NULL, &call->request, &arena, &reply, &error) ? reply.status : 0;
    oa_arena_free(&arena);
    return NULL;
}

background_call *test_call_begin(test_proxy proxy, proxy_minted_token token, const char *body)
{
    background_call *call = OA_NEW(test_arena(), background_call);
    call->request = compose(proxy, token, CHAT, body);
    call->request.context = call;
    call->request.on_body = note_bytes;
    call->request.cancelled = hangs_up;
    ck_assert_int_eq(pthread_create(&call->thread, NULL, send_call, call), 0);
    return call;
}

void test_call_await_bytes(background_call *call)
{
    test_wait_until(call->has_bytes);
}

void test_call_hang_up(background_call *call)
{
    call->hangs_up = true;
}

int test_call_finish(background_call *call)
{
    pthread_join(call->thread, NULL);
    return call->status;
}

const char *test_succeeds(test_output output)
{
    ck_assert_msg(output.status == 0, "it exited with %d: %.1500s%.1500s", output.status, output.out, output.err);
    return output.out;
}

const oa_json *test_export(const char *rack)
{
    test_output exported = conifer("recorder", "export", rack);
    oa_str rest = oa_str_trim(oa_cstr(exported.out));
    oa_buf array = {.arena = test_arena()};
    for (oa_str line; oa_str_split(&rest, '\n', &line);)
        oa_buf_printf(&array, "%.*s%s", OA_STR_ARG(line), rest.ptr ? "," : "");
    return test_json(test_format("[%s]", oa_buf_str(&array).ptr));
}

const oa_json *test_transcript(const test_host *host, const char *query)
{
    test_reply reply =
        test_post(host, "/observe/v1/query", test_format("{\"surface\": \"transcript\", \"query\": %s}", query));
    assert_status(reply, 200);
    return test_at(reply.json, "/data");
}
