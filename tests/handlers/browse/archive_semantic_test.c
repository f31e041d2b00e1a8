#include "tests/handlers/browse/logs.h"
#include "tests/support/mock_server.h"

#include <stdatomic.h>

static mock_server *embedder;
static atomic_int texts_embedded;

/* One dimension for cats, one for databases, and one for all else. It refuses the word "poison". */
static bool embed(void *context, const mock_request *request)
{
    (void)context;
    oa_error error;
    oa_json_array texts = oa_json_items(oa_json_get(oa_json_parse(request->body, request->arena, &error), "input"));
    oa_buf reply = {.arena = request->arena};
    oa_buf_puts(&reply, "{\"data\":[");
    for (size_t i = 0; i < texts.count; i++) {
        const char *text = texts.items[i].string.ptr;
        if (strstr(text, "poison"))
            return !mock_reply(request, 400, "Connection: close\r\n", OA_STR("{\"error\":{\"message\":\"no\"}}"));
        oa_buf_printf(&reply, "%s{\"index\":%zu,\"embedding\":[%d,%d,0.2]}", i > 0 ? "," : "", i,
                      strstr(text, "kitten") || strstr(text, "feline"),
                      strstr(text, "sqlite") || strstr(text, "database"));
    }
    oa_buf_puts(&reply, "]}");
    texts_embedded += (int)texts.count;
    return !mock_reply(request, 200, "Content-Type: application/json\r\nConnection: close\r\n", oa_buf_str(&reply));
}

static void await_embeddings(void)
{
    test_wait_until(
        strcmp(test_text_at(browse_ok("/api/sessions?query=a&retrieval_lane=semantic"), "/route_state/state"),
               "degraded") != 0);
}

static void serve_with(const char *model)
{
    host = test_host_start("--upstream", test_format("%s/v1", mock_server_url(embedder)), "--upstream-embedding-model",
                           model);
    await_embeddings();
}

static void start(void)
{
    log_open(.id = "pets", .day = 1);
    log_user("poison");
    log_assistant("my kitten sleeps");
    log_open(.id = "store", .day = 2, .cwd = "/src/site");
    log_user("tune sqlite");
    log_open(.id = "both", .day = 3);
    log_user("a database of every feline");
    log_import();
    embedder = mock_server_start(embed, NULL);
    serve_with("first");
}

static void stop(void)
{
    test_host_stop(host);
    mock_server_stop(embedder);
}

static const char *found(const char *query)
{
    return each_of(browse_ok("/api/sessions?query=%s", query), "/hits", "/session/id");
}

START_TEST(meaning_finds_what_words_do_not)
{
    const oa_json *page = browse_ok("/api/sessions?query=feline&retrieval_lane=semantic");
    ck_assert_str_eq(each_of(page, "/hits", "/session/id"), "pets both store");
    ck_assert_str_eq(test_text_at(page, "/hits/0/match/snippet"), "my kitten sleeps");
    ck_assert_str_eq(test_text_at(page, "/hits/0/match/score_kind"), "vector_distance");
    ck_assert_double_eq_tol(oa_json_numeric(test_at(page, "/hits/0/match/score")), 0, 0.01);
    ck_assert_double_eq_tol(oa_json_numeric(test_at(page, "/hits/2/match/score")), 1 - 0.04 / 1.04, 0.01);
    ck_assert_str_eq(found("feline+-sleeps+cwd:/src/app&retrieval_lane=semantic"), "both");
    ck_assert_str_eq(found("near:%22database%22"), "store both pets");
    ck_assert_str_eq(found("near:id:pets"), "both store");
    assert_contains(test_run(CONIFER_PROGRAM, "archive", "search", "feline", "--lane", "semantic").out, "kitten");
}
END_TEST

START_TEST(hybrid_fuses_the_vectors_too)
{
    const oa_json *page = browse_ok("/api/sessions?query=feline&retrieval_lane=hybrid");
    ck_assert_str_eq(each_of(page, "/hits", "/session/id"), "both pets store");
    ck_assert_str_eq(each_of(page, "/hits", "/match/score_components/vector_rank"), "2 1 3");
}
END_TEST

START_TEST(similar_sessions_come_nearest_first)
{
    const oa_json *similar = browse_ok("/api/sessions/store/similar?limit=1");
    ck_assert_str_eq(each_of(similar, "/results", "/session_id"), "both");
}
END_TEST

START_TEST(only_new_text_is_embedded_until_the_model_changes)
{
    log_open(.id = "store", .day = 4, .cwd = "/src/site");
    log_user("and a kitten");
    log_import();
    await_embeddings();
    ck_assert_str_eq(found("feline&retrieval_lane=semantic"), "pets store both");

    test_host_stop(host);
    texts_embedded = 0;
    test_host_restart(host);
    ck_assert_str_eq(test_text_at(browse_ok("/api/sessions/store/similar"), "/status"), "ready");
    test_host_stop(host);
    ck_assert_int_eq(texts_embedded, 0);
    serve_with("second");
    ck_assert_int_ge(texts_embedded, 4);
}
END_TEST

START_TEST(vectors_follow_a_rebuild_and_a_forget)
{
    ck_assert_int_eq(test_run(CONIFER_PROGRAM, "archive", "rebuild").status, 0);
    ck_assert_int_eq(test_run(CONIFER_PROGRAM, "archive", "forget", "both").status, 0);
    await_embeddings();
    ck_assert_str_eq(found("feline&retrieval_lane=semantic"), "pets store");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive_semantic");
    TCase *tests = test_case(suite, "semantic");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, meaning_finds_what_words_do_not);
    tcase_add_test(tests, hybrid_fuses_the_vectors_too);
    tcase_add_test(tests, similar_sessions_come_nearest_first);
    tcase_add_test(tests, only_new_text_is_embedded_until_the_model_changes);
    tcase_add_test(tests, vectors_follow_a_rebuild_and_a_forget);
    return suite;
}
