/* bench_ingest CONIFER FOLDER: the same batches into a real Host's rack, and straight into SQLite. */
#include "host_types.h"
#include "tools/bench/bench.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BEARER "a-token-for-the-benchmark"
#define TURN_BYTES 1024
#define MAX_BATCH 256
#define ROUNDS 21
#define BATCHES_A_ROUND 10

static const int batch_sizes[] = {1, 16, 100, MAX_BATCH};

typedef struct batch {
    int count;
    oa_str ids[MAX_BATCH];
    oa_str turns[MAX_BATCH];
    oa_str request;
} batch;

typedef struct contest {
    int host;
    oa_str write_token;
    sqlite3 *bare;
    sqlite3_stmt *insert;
    int64_t sent;
} contest;

static oa_str http_request(const char *start, oa_str write_token, oa_str body, oa_arena *arena)
{
    return oa_str_format(arena,
                         "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " BEARER
                         "\r\nx-conifer-recorder-write: %s\r\nContent-Length: %zu\r\n\r\n%s",
                         start, write_token.ptr, body.len, body.ptr);
}

static void ask(const contest *self, oa_str request, const oa_type *type, oa_arena *arena, void *data)
{
    bench_reply reply;
    host_recorder_envelope envelope;
    oa_error error;
    bench_send(self->host, request);
    bench_receive(self->host, &reply);
    if (reply.status != 200 || !host_recorder_envelope_decode(reply.body, arena, &envelope, &error) ||
        !oa_decode(type, envelope.data, arena, data, &error))
        errx(EXIT_FAILURE, "the Host answered:\n%s", reply.bytes);
}

/* With line breaks, quotes, a URL and a telling name, so that the redactor has its usual work. */
static oa_str prose(size_t length, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    while (text.len < length)
        oa_buf_puts(&text,
                    "The parser drops the last token when a line ends in \"\\\", as http://localhost/bugs says.\n"
                    "Should the key = value form go through the same path? Please add a test for each case. ");
    return oa_str_slice(oa_buf_str(&text), 0, length);
}

static host_recorder_message_list one_message(host_recorder_message_role role, oa_str text, oa_arena *arena)
{
    host_recorder_message_list messages = {0};
    host_recorder_message *message = OA_PUSH(arena, &messages);
    message->role = role;
    *OA_PUSH(arena, &message->parts) =
        (host_recorder_message_parts_item){.type = HOST_RECORDER_MESSAGE_PARTS_ITEM_TYPE_TEXT, .text = text};
    return messages;
}

static host_recorder_turn_event make_turn(int64_t seq, oa_arena *arena)
{
    host_recorder_turn_event turn = {
        .kind = HOST_RECORDER_TURN_EVENT_KIND_TURN,
        .event_id = oa_str_format(arena, "evt_%" PRId64 "k3f9", INT64_C(1767225600000000000) + seq),
        .seq = seq,
        .ts_ms = INT64_C(1767225600000) + seq,
        .operation = OA_STR("chat"),
        .dialect = HOST_RECORDER_TURN_EVENT_DIALECT_OPENAI_CHAT,
        .model_requested = OA_STR("a-model"),
        .venue = HOST_RECORDER_TURN_EVENT_VENUE_LOCAL,
        .status = OA_STR("served"),
        .request_delta = {.prefix_hash = oa_str_format(arena, "%016" PRIx64, seq),
                          .prev_prefix_hash = oa_str_format(arena, "%016" PRIx64, seq - 1),
                          .new_messages = one_message(HOST_RECORDER_MESSAGE_ROLE_USER, prose(200, arena), arena)},
        .response_messages = one_message(HOST_RECORDER_MESSAGE_ROLE_ASSISTANT, OA_STR(""), arena),
    };
    size_t so_far = host_recorder_turn_event_encode(&turn, arena).len;
    turn.response_messages.items[0].parts.items[0].text = prose(TURN_BYTES - so_far, arena);
    return turn;
}

static void make_batch(contest *self, int count, oa_arena *arena, batch *out)
{
    host_recorder_ingest_request body = {.rack_id = OA_STR("rack_bench"), .session_key = OA_STR("a-session")};
    out->count = count;
    for (int i = 0; i < count; i++) {
        host_recorder_turn_event turn = make_turn(++self->sent, arena);
        out->ids[i] = turn.event_id;
        out->turns[i] = host_recorder_turn_event_encode(&turn, arena);
        OA_APPEND(arena, &body.events, (host_recorder_event){.which = HOST_RECORDER_EVENT_IS_TURN, .turn = turn});
    }
    out->request = http_request("POST /recorder/v1/ingest", self->write_token,
                                host_recorder_ingest_request_encode(&body, arena), arena);
}

static void write_to_host(const contest *self, const batch *events, oa_arena *arena)
{
    host_recorder_ingest_result result;
    ask(self, events->request, &host_recorder_ingest_result_descriptor, arena, &result);
    if (result.accepted != events->count)
        errx(EXIT_FAILURE, "the Host accepted %" PRId64 " of %d turns", result.accepted, events->count);
}

static void require(const contest *self, int status)
{
    if (status != SQLITE_OK && status != SQLITE_DONE)
        errx(EXIT_FAILURE, "%s", sqlite3_errmsg(self->bare));
}

static void write_to_sqlite(const contest *self, const batch *events, oa_arena *arena)
{
    (void)arena;
    require(self, sqlite3_exec(self->bare, "BEGIN", NULL, NULL, NULL));
    for (int i = 0; i < events->count; i++) {
        sqlite3_bind_text(self->insert, 1, events->ids[i].ptr, (int)events->ids[i].len, SQLITE_STATIC);
        sqlite3_bind_blob(self->insert, 2, events->turns[i].ptr, (int)events->turns[i].len, SQLITE_STATIC);
        require(self, sqlite3_step(self->insert));
        sqlite3_reset(self->insert);
    }
    require(self, sqlite3_exec(self->bare, "COMMIT", NULL, NULL, NULL));
}

static double turns_a_second(const contest *self, void (*write_batch)(const contest *, const batch *, oa_arena *),
                             const batch *batches, oa_arena *arena)
{
    double started = bench_seconds(CLOCK_MONOTONIC);
    for (size_t i = 0; i < BATCHES_A_ROUND; i++)
        write_batch(self, &batches[i], arena);
    return BATCHES_A_ROUND * batches->count / (bench_seconds(CLOCK_MONOTONIC) - started);
}

static void compare(contest *self, int batch_size)
{
    double host[ROUNDS], bare[ROUNDS], ratios[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        oa_arena arena = {0};
        batch *batches = OA_NEW_ARRAY(&arena, batch, BATCHES_A_ROUND);
        for (size_t i = 0; i < BATCHES_A_ROUND; i++)
            make_batch(self, batch_size, &arena, &batches[i]);
        host[round] = turns_a_second(self, write_to_host, batches, &arena);
        bare[round] = turns_a_second(self, write_to_sqlite, batches, &arena);
        ratios[round] = host[round] / bare[round];
        oa_arena_free(&arena);
    }
    printf("%13d %15.0f %15.0f %8.2f\n", batch_size, bench_quantile(host, ROUNDS, 0.5),
           bench_quantile(bare, ROUNDS, 0.5), bench_quantile(ratios, ROUNDS, 0.5));
}

static void open_sqlite(contest *self)
{
    require(self, sqlite3_open("bare.db", &self->bare));
    require(self, sqlite3_exec(self->bare,
                               "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                               "CREATE TABLE events (event_id TEXT UNIQUE, turn BLOB)",
                               NULL, NULL, NULL));
    require(self, sqlite3_prepare_v2(self->bare, "INSERT INTO events VALUES (?, ?)", -1, &self->insert, NULL));
}

static void arm_rack(contest *self, oa_arena *arena)
{
    host_recorder_grant grant;
    oa_str body =
        host_recorder_grant_put_encode(&(host_recorder_grant_put){.armed = HOST_RECORDER_GRANT_PUT_ARMED_TRUE}, arena);
    ask(self, http_request("PUT /recorder/v1/racks/rack_bench", OA_STR("none"), body, arena),
        &host_recorder_grant_descriptor, arena, &grant);
    self->write_token = grant.write_token;
}

static void check_count(const contest *self, oa_arena *arena)
{
    host_recorder_rack_list list;
    ask(self, http_request("GET /recorder/v1/racks", OA_STR("none"), OA_STR(""), arena),
        &host_recorder_rack_list_descriptor, arena, &list);
    if (list.racks.count != 1 || list.racks.items[0].turns.value != self->sent)
        errx(EXIT_FAILURE, "the rack does not hold all %" PRId64 " turns", self->sent);
}

int main(int argc, char **argv)
{
    launch_prepare(argc, argv);
    setenv("CONIFER_SERVE_AUTH_TOKEN", BEARER, true);
    oa_arena arena = {0};
    rounds_server host = launch_host(argv[1], oa_str_format(&arena, "%s/home", argv[2]).ptr, &arena);
    contest self = {.host = bench_connect(host.port)};
    arm_rack(&self, &arena);
    open_sqlite(&self);

    printf("%13s %15s %15s %8s\n", "turns a batch", "conifer turns/s", "SQLite turns/s", "ratio");
    for (size_t i = 0; i < OA_COUNT(batch_sizes); i++)
        compare(&self, batch_sizes[i]);
    check_count(&self, &arena);

    sqlite3_finalize(self.insert);
    sqlite3_close(self.bare);
    close(self.host);
    bench_stop(host.process);
    oa_arena_free(&arena);
    return EXIT_SUCCESS;
}
