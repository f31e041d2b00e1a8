/* bench_feed CONIFER FOLDER: the session feed of Hosts whose journals differ only in length. */
#include "engine/sessions/sessions.h"
#include "oa/file.h"
#include "tools/bench/bench.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define FEED_REQUEST "GET /agent/v1/sessions HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define LATENCY_RUNS 301

static const int lengths[] = {1000, 100000};

static void require(bool succeeded, const oa_error *error)
{
    if (!succeeded)
        errx(EXIT_FAILURE, "%s", error->message);
}

static void add_finished_task(sessions *board, sql *db, oa_arena *arena)
{
    session_start start = {.id = journal_next_id(db, 't', arena),
                           .kind = HOST_SESSION_KIND_TASK,
                           .name = OA_STR("Summarize what changed in the parser this week"),
                           .model = OA_STR("a-model")};
    sessions_begin(board, db, &start);
    sessions_add_tokens(board, db, start.id, 1200, 80);
    sessions_end(board, db, start.id,
                 &(session_end){.outcome = HOST_WORK_RECEIPT_OUTCOME_COMPLETED, .model = start.model});
}

/* Through the Host's own module, but in one commit. */
static void fill_journal(const char *home, int length, oa_arena *arena)
{
    oa_error error;
    wall_clock clock;
    clock_init(&clock);
    require(oa_file_make_folders(home, 0700, &error), &error);
    journal *store = journal_open(home, &clock, &error);
    require(store, &error);
    sessions *board = sessions_open(&(sessions_options){.journal = store, .clock = &clock, .root = home}, &error);
    require(board, &error);
    sql *db = journal_write(store);
    for (int i = 0; i < length; i++)
        add_finished_task(board, db, arena);
    require(journal_end(db, &error), &error);
    sessions_close(board);
    journal_close(store);
}

static void check_feed(const rounds_server *host, int length, oa_arena *arena)
{
    bench_reply reply;
    oa_error error;
    host_list_sessions_reply feed;
    bench_ask(host->port, OA_STR(FEED_REQUEST), &reply);
    require(host_list_sessions_reply_decode(reply.body, arena, &feed, &error), &error);
    if (feed.sessions.count != 1 + SESSIONS_HISTORY_LIMIT ||
        journal_id_number(feed.sessions.items[1].id, 't') != length)
        errx(EXIT_FAILURE, "the feed of %d sessions is not the Host's row and the newest of them", length);
}

static void report_latency(const rounds_server *hosts)
{
    double microseconds[OA_COUNT(lengths)][LATENCY_RUNS];
    bench_reply reply;
    for (size_t run = 0; run < LATENCY_RUNS; run++) {
        for (size_t i = 0; i < OA_COUNT(lengths); i++) {
            double started = bench_seconds(CLOCK_MONOTONIC);
            bench_ask(hosts[i].port, OA_STR(FEED_REQUEST), &reply);
            microseconds[i][run] = (bench_seconds(CLOCK_MONOTONIC) - started) * 1e6;
        }
    }
    for (size_t i = 0; i < OA_COUNT(lengths); i++)
        printf("%6d sessions: a lone request takes %.0f microseconds, by the median of %d\n", lengths[i],
               bench_quantile(microseconds[i], LATENCY_RUNS, 0.5), LATENCY_RUNS);
}

int main(int argc, char **argv)
{
    launch_prepare(argc, argv);
    oa_arena arena = {0};
    rounds_server hosts[OA_COUNT(lengths)];
    for (size_t i = 0; i < OA_COUNT(lengths); i++) {
        const char *home = oa_str_format(&arena, "%s/%d", argv[2], lengths[i]).ptr;
        fill_journal(home, lengths[i], &arena);
        double started = bench_seconds(CLOCK_MONOTONIC);
        hosts[i] = launch_host(argv[1], home, &arena);
        hosts[i].name = basename(home);
        printf("%6d sessions: ready in %.0f ms\n", lengths[i], (bench_seconds(CLOCK_MONOTONIC) - started) * 1000);
        check_feed(&hosts[i], lengths[i], &arena);
    }
    report_latency(hosts);
    rounds_print_heading(hosts);
    rounds_run(hosts, OA_COUNT(hosts),
               &(rounds_load){.name = "feed", .request = OA_STR(FEED_REQUEST), .per_round = 80});
    for (size_t i = 0; i < OA_COUNT(hosts); i++)
        bench_stop(hosts[i].process);
    oa_arena_free(&arena);
    return EXIT_SUCCESS;
}
