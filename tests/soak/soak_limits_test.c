/* Each limit that the manual states for a request refuses it, while the Host may take little more memory. */
#include "engine/base/clock.h"
#include "tests/soak/client.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* What the Host may map beyond what it has at rest. */
#define MEMORY_CAP (384 * MIB)

#define TASKS "/agent/v1/tasks"
#define WORKFLOWS "/agent/v1/workflows"
#define SESSIONS "/agent/v1/sessions"
#define INGEST "/recorder/v1/ingest"
#define OBSERVE "/observe/v1/query"
#define UNITS "/api/query-units?expression="

#define CHAT_WITH "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"x\"}],"
#define FILTERS "{\"surface\":\"git\",\"query\":{\"measures\":[\"commits\"],\"filters\":"
#define CONDITION "{\"field\":\"repo\",\"op\":\"eq\",\"value\":\"a\"}"
#define ENSEMBLE "[ensemble]\nname='big'\nversion=1\n"

/* The text is `before`, `count` times `unit`, `middle`, as many times `closer`, and `after`. */
typedef struct excess {
    const char *path; /* of a POST; without one, the text is the path of a GET on the control port */
    const char *before;
    const char *unit; /* a # in it becomes a rising number */
    size_t count;     /* just past the limit */
    const char *after;
    int status;
    const char *complaint;
    const char *middle;
    const char *closer;
    const char *content_type;
} excess;

#define ROW(where, start, piece, times, end, ...)                                                                    \
    {                                                                                                                \
        .path = (where), .before = (start), .unit = (piece), .count = (times), .after = (end), .status = __VA_ARGS__ \
    }

/* clang-format off */
static const excess excesses[] = {
    ROW(TASKS, "{\"task\":\"", "x", 4 * MIB, "\"}", 413, .complaint = "4194304"),
    ROW(INGEST, "{\"rack_id\":\"", "x", 4 * MIB, "\"}", 413, .complaint = "4194304"),
    ROW(CHAT, "{\"model\":\"", "x", 32 * MIB, "\"}", 413, .complaint = "33554432"),
    ROW(TASKS, "", "[", 129, "", 400, .complaint = "128", .closer = "]"),
    ROW(CHAT, "", "[", 129, "", 400, .complaint = "128", .closer = "]"),
    ROW(CHAT, "[", "0,", 999999, "0]", 400, .complaint = "1000000 values"),
    ROW(NULL, "/health?", "x", 32 * KIB, "", 400, .complaint = "head"),

    ROW("/agent/v1/agents", "{\"name\":\"", "x", 129, "\"}", 400, .complaint = "128"),
    ROW(SESSIONS, "{\"kind\":\"external\",\"name\":\"", "x", 201, "\"}", 400, .complaint = "200"),
    ROW(SESSIONS, "{\"kind\":\"external\",\"name\":\"n\",\"harness\":\"", "x", 201, "\"}", 400, .complaint = "200"),
    ROW(SESSIONS, "{\"kind\":\"external\",\"name\":\"n\",\"cwd\":\"", "x", 4097, "\"}", 400, .complaint = "4096"),
    ROW(WORKFLOWS, ENSEMBLE, "\n", MIB, "", 400, .complaint = "too_large", .content_type = "text/plain"),
    ROW(WORKFLOWS, ENSEMBLE, "[[step]]\nid='s#'\ntext=''\n", 20001, "", 400, .complaint = "too_large", .content_type = "text/plain"),
    ROW(WORKFLOWS, ENSEMBLE "[policy]\nretries=1", "1", 1, "\n[[step]]\nid='s'\ntext=''", 400, .complaint = "retries", .content_type = "text/plain"),

    ROW(CHAT, CHAT_WITH "\"stop\":[", "\"s\",", 64, "\"s\"]}", 400, .complaint = "64"),
    ROW(CHAT, CHAT_WITH "\"stop\":[\"", "s", 257, "\"]}", 400, .complaint = "256"),
    ROW(CHAT, CHAT_WITH "\"n\":1", "7", 1, "}", 400, .complaint = "/n"),
    ROW(CHAT, CHAT_WITH "\"response_format\":{\"type\":\"json_schema\",\"json_schema\":{\"name\":\"s\",\"schema\":{\"enum\":[",
        "\"#\",", 64 * KIB, "\"s\"]}}}}", 400, .complaint = "256"),
    ROW("/v1/embeddings", "{\"model\":\"m\",\"input\":[", "\"s\",", 2048, "\"s\"]}", 400, .complaint = "2048"),
    ROW("/api/embed", "{\"model\":\"m\",\"input\":[", "\"s\",", 2048, "\"s\"]}", 400, .complaint = "2048"),
    ROW(CHAT, "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"", "x", 513, "\"}]}", 400, .complaint = "512"),
    ROW("/lab/v1/kernels", "{\"name\":\"k\",\"source\":\"", "x", 256 * KIB + 1, "\"}", 413, .complaint = "256 KiB"),

    ROW(INGEST, "{\"rack_id\":\"rack_app\",\"session_key\":\"s\",\"events\":[", "{},", 256, "{}]}", 400, .complaint = "256"),
    ROW("/canopy/v1/run", "{\"instance\":\"worker\",\"cwd\":\"leg\",\"budget_usd\":1,\"goal\":\"", "x", 100001, "\"}", 400, .complaint = "100"),

    ROW(OBSERVE, FILTERS "{\"and\":[", CONDITION ",", 500, CONDITION "]}}}", 400, .complaint = "500"),
    ROW(OBSERVE, FILTERS, "{\"not\":", 17, "}}", 400, .complaint = "deep", .middle = CONDITION, .closer = "}"),
    ROW(OBSERVE, FILTERS "{\"field\":\"repo\",\"op\":\"in\",\"value\":[", "\"a\",", 10000, "\"a\"]}}}", 400, .complaint = "10000"),
    ROW(OBSERVE, FILTERS CONDITION ",\"limit\":1000", "1", 1, "}}", 400, .complaint = "limit"),
    ROW(OBSERVE, FILTERS CONDITION ",\"bucket\":\"hour\",\"time_range\":{\"since\":\"420", "0", 1, "d\"}}}", 400, .complaint = "bucket"),

    ROW(NULL, UNITS "messages+where+text:", "x", 4096, "", 400, .complaint = "4096"),
    ROW(NULL, UNITS "messages+where+text:a", "+OR+text:a", 256, "", 400, .complaint = "256"),
    ROW(NULL, UNITS "messages+where+", "(", 9, "", 400, .complaint = "8", .middle = "text:a", .closer = ")"),
    ROW(NULL, UNITS "messages+where+text:a&repo=a", ",r#", 64, "", 400, .complaint = "64"),
};
/* clang-format on */

static const char *compose(const excess *row, size_t count, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    oa_buf_puts(&text, row->before);
    const char *mark = strchr(row->unit, '#');
    for (size_t i = 0; i < count; i++) {
        if (mark)
            oa_buf_printf(&text, "%.*s%zu%s", (int)(mark - row->unit), row->unit, i, mark + 1);
        else
            oa_buf_puts(&text, row->unit);
    }
    oa_buf_add(&text, oa_cstr(row->middle));
    for (size_t i = 0; row->closer && i < count; i++)
        oa_buf_puts(&text, row->closer);
    oa_buf_puts(&text, row->after);
    return oa_buf_str(&text).ptr;
}

/* The count that comes nearest to the size of a whole body or head. */
static size_t largest_count(const excess *row)
{
    bool is_inference = row->path && (oa_str_starts_with(oa_cstr(row->path), "/v1") || strstr(row->path, "/api"));
    size_t room = !row->path ? 31 * KIB : is_inference ? 32 * MIB - KIB : 4 * MIB - KIB;
    return room / (strlen(row->unit) + oa_cstr(row->closer).len + (strchr(row->unit, '#') ? 6 : 0));
}

/* Returns how many milliseconds the refusal took. */
static int64_t exceed(client *user, const excess *row, size_t count, const char *complaint)
{
    const char *text = compose(row, count, &user->arena);
    call request = {.method = row->path ? "POST" : "GET",
                    .path = row->path ? row->path : text,
                    .body = row->path ? text : NULL,
                    .to = row->path ? TO_MAIN : TO_CONTROL,
                    .content_type = row->content_type,
                    .header = {OA_STR("x-conifer-recorder-write"), oa_cstr(user->site->write_token)},
                    .status = row->status,
                    .holds = complaint};
    int64_t start = clock_steady();
    client_ask(user, request);
    int64_t ms = clock_steady() - start;
    ck_assert_msg(!user->failed, "%zu times %s: %s", count, row->unit, user->fault);
    oa_arena_reset(&user->arena);
    return ms;
}

static int64_t longer(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static void cap_memory(const site *place)
{
    rlim_t bytes = (rlim_t)site_status(place, "VmData") * KIB + MEMORY_CAP;
    ck_assert_int_eq(prlimit(place->host->pid, RLIMIT_DATA, &(struct rlimit){bytes, bytes}, NULL), 0);
}

START_TEST(each_limit_refuses_just_past_it_and_far_past_it)
{
    site *place = site_start(SITE_LOCAL);
    client user;
    client_open(&user, place, 0, 0);
    if (!SITE_IS_SANITIZED)
        cap_memory(place);
    int64_t slowest = 0;
    for (const excess *row = excesses; row < excesses + OA_COUNT(excesses); row++) {
        slowest = longer(slowest, exceed(&user, row, row->count, row->complaint));
        if (largest_count(row) > row->count)
            slowest = longer(slowest, exceed(&user, row, largest_count(row), NULL));
    }
    printf("%zu limits: the slowest refusal took %" PRId64 " ms, and the Host's memory peaked at %" PRId64 " MiB\n",
           OA_COUNT(excesses), slowest, site_status(place, "VmHWM") / 1024);
    client_close(&user);
    site_stop(place);
}
END_TEST

Suite *test_suite(void)
{
    if (!test_file_exists(BUILD_DIR "/conifer-worker"))
        test_skip("the limits of a model and of the lab need llama.cpp");
    grove_require_sandbox();
    Suite *suite = suite_create("soak_limits");
    tcase_add_test(test_case(suite, "limits"), each_limit_refuses_just_past_it_and_far_past_it);
    return suite;
}
