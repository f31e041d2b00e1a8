/* bench_archive CONIFER FOLDER MEGABYTES: imports a corpus beside bare FTS5, and then searches it through a Host. */
#include "control_types.h"
#include "oa/file.h"
#include "tools/bench/archive/corpus.h"
#include "tools/bench/bench.h"
#include "tools/bench/host/launch.h"

#include <err.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MB 1000000
#define TOKEN "benchmark-token-for-the-archive"
#define LATER_MEGABYTES 100
#define WORDS_OF_A_KIND 10
#define SEARCHES 200
#define MAX_SEARCHES 100000

typedef struct timing {
    double seconds;
    double cpu_seconds;
} timing;

static pid_t start_import(char *conifer, char *folder)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    pid_t child = bench_spawn((char *[]){conifer, "archive", "import", folder, NULL}, nowhere, nowhere);
    close(nowhere);
    return child;
}

/* False if it is still running, which `options` may allow. */
static bool finish_import(pid_t child, int options, struct rusage *usage)
{
    int status;
    if (wait4(child, &status, options, usage) == 0)
        return false;
    if (status != 0)
        errx(EXIT_FAILURE, "the import failed");
    return true;
}

static timing time_import(char *conifer, double *peak_megabytes)
{
    struct rusage usage;
    double start = bench_seconds(CLOCK_MONOTONIC);
    finish_import(start_import(conifer, "logs"), 0, &usage);
    *peak_megabytes = (double)usage.ru_maxrss * 1024 / MB;
    return (timing){
        .seconds = bench_seconds(CLOCK_MONOTONIC) - start,
        .cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
    };
}

/* The first column of the first row, if there is one. */
static int64_t run_sql(sqlite3 *db, const char *text)
{
    sqlite3_stmt *statement;
    int status = sqlite3_prepare_v2(db, text, -1, &statement, NULL);
    if (status != SQLITE_OK || ((status = sqlite3_step(statement)) != SQLITE_ROW && status != SQLITE_DONE))
        errx(EXIT_FAILURE, "%s: %s", text, sqlite3_errmsg(db));
    int64_t number = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return number;
}

/* The archive's own blocks go into a plain FTS5 table, in one statement and with no journal. */
static timing time_bare(const corpus *logs, int64_t *text_bytes)
{
    sqlite3 *db;
    sqlite3_open("bare.db", &db);
    run_sql(db, "PRAGMA journal_mode = OFF");
    run_sql(db, "ATTACH 'home/archive.db' AS archive");
    run_sql(db, "CREATE VIRTUAL TABLE texts USING fts5 (text)");
    if (run_sql(db, "SELECT count(*) FROM archive.blocks") != logs->blocks ||
        run_sql(db, "SELECT count(*) FROM archive.sessions") != logs->sessions)
        errx(EXIT_FAILURE, "the archive does not hold what the logs do");
    *text_bytes = run_sql(db, "SELECT sum(length(text)) FROM archive.blocks");

    timing start = {bench_seconds(CLOCK_MONOTONIC), bench_seconds(CLOCK_PROCESS_CPUTIME_ID)};
    run_sql(db, "INSERT INTO texts (text) SELECT text FROM archive.blocks");
    sqlite3_close(db);
    timing end = {bench_seconds(CLOCK_MONOTONIC), bench_seconds(CLOCK_PROCESS_CPUTIME_ID)};
    unlink("bare.db");
    return (timing){end.seconds - start.seconds, end.cpu_seconds - start.cpu_seconds};
}

static void measure_import(char *conifer, const corpus *logs)
{
    double peak_megabytes, input = (double)logs->bytes / MB;
    int64_t text_bytes;
    struct stat archive;
    sync();
    timing ours = time_import(conifer, &peak_megabytes);
    if (stat("home/archive.db", &archive) != 0)
        err(EXIT_FAILURE, "archive.db");
    timing bare = time_bare(logs, &text_bytes);
    double text = (double)text_bytes / MB;
    printf("%.0f MB in %lld logs, %lld blocks, %.0f%% of it text\n", input, (long long)logs->sessions,
           (long long)logs->blocks, 100 * text / input);
    printf("  import      %6.1f s, %5.1f MB of text a second (%.1f MB of logs)\n", ours.seconds, text / ours.seconds,
           input / ours.seconds);
    printf("  bare FTS5   %6.1f s, %5.1f MB of text a second\n", bare.seconds, text / bare.seconds);
    printf("  ratio       %6.2f (%.2f by CPU time)\n", bare.seconds / ours.seconds,
           bare.cpu_seconds / ours.cpu_seconds);
    printf("  peak memory %6.0f MB\n", peak_megabytes);
    printf("  archive     %6.2f times its input\n", (double)archive.st_size / (double)logs->bytes);
    printf("  once more   %6.2f s\n", time_import(conifer, &peak_megabytes).seconds);
}

typedef struct word_kind {
    const char *name;
    size_t first_rank;
    size_t count;
    double milliseconds[MAX_SEARCHES];
} word_kind;

static void search(int port, word_kind *kind)
{
    static bench_reply reply;
    oa_arena arena = {0};
    oa_error error;
    oa_str word = corpus_word(kind->first_rank + kind->count % WORDS_OF_A_KIND, &arena);
    oa_str request = oa_str_format(&arena,
                                   "GET /api/sessions?query=%s HTTP/1.1\r\nHost: localhost\r\n"
                                   "Authorization: Bearer " TOKEN "\r\n\r\n",
                                   word.ptr);
    double start = bench_seconds(CLOCK_MONOTONIC);
    bench_ask(port, request, &reply);
    kind->milliseconds[kind->count++] = (bench_seconds(CLOCK_MONOTONIC) - start) * 1000;
    const oa_json *hits = oa_json_get(oa_json_parse(reply.body, &arena, &error), "hits");
    if (reply.status != 200 || oa_json_items(hits).count == 0 || !strstr(oa_json_text(hits, &arena).ptr, word.ptr))
        errx(EXIT_FAILURE, "%s was not found:\n%.1000s", word.ptr, reply.bytes);
    oa_arena_free(&arena);
}

static void report_searches(word_kind *kind, const corpus *logs, const char *when)
{
    printf("  %-6s word, in %6lld blocks, %-16s p50 %6.1f ms, p95 %6.1f ms of %zu\n", kind->name,
           (long long)logs->blocks_with[kind->first_rank + WORDS_OF_A_KIND / 2], when,
           bench_quantile(kind->milliseconds, kind->count, 0.5), bench_quantile(kind->milliseconds, kind->count, 0.95),
           kind->count);
    kind->count = 0;
}

static int control_port(oa_arena *arena)
{
    oa_str text;
    oa_error error;
    control_address address;
    if (!oa_file_read("home/serve.json", MB, arena, &text, &error) ||
        !control_address_decode(text, arena, &address, &error))
        errx(EXIT_FAILURE, "%s", error.message);
    return (int)address.control_port;
}

static void measure_searches(char *conifer, const char *home, const corpus *logs, oa_arena *arena)
{
    static word_kind rare = {.name = "rare", .first_rank = CORPUS_WORDS - WORDS_OF_A_KIND}, common = {.name = "common"};
    while (logs->blocks_with[common.first_rank + WORDS_OF_A_KIND / 2] > logs->blocks / 10)
        common.first_rank++;
    rounds_server host = launch_host_with(conifer, home, (char *[]){"--auth-token", TOKEN, NULL}, arena);
    int port = control_port(arena);
    while (common.count < SEARCHES) {
        search(port, &rare);
        search(port, &common);
    }
    report_searches(&rare, logs, "at rest:");
    report_searches(&common, logs, "at rest:");

    pid_t import = start_import(conifer, "later");
    do {
        search(port, &rare);
        search(port, &common);
    } while (common.count < MAX_SEARCHES && !finish_import(import, WNOHANG, NULL));
    report_searches(&rare, logs, "while importing:");
    report_searches(&common, logs, "while importing:");
    bench_stop(host.process);
}

int main(int argc, char **argv)
{
    static corpus logs, later;
    int64_t megabytes;
    if (argc != 4 || !oa_str_to_int(oa_cstr(argv[3]), &megabytes) || megabytes < 1)
        errx(2, "name the conifer program and an empty folder by their absolute paths, and then a size in MB");
    launch_prepare(argc - 1, argv);
    setlinebuf(stdout);
    oa_arena arena = {0};
    const char *home = oa_str_format(&arena, "%s/home", argv[2]).ptr;
    setenv("CONIFER_HOME", home, true);
    corpus_write(&logs, "logs", megabytes * MB, 1);
    corpus_write(&later, "later", (int64_t)LATER_MEGABYTES * MB, 2);
    measure_import(argv[1], &logs);
    measure_searches(argv[1], home, &logs, &arena);
    oa_arena_free(&arena);
    return 0;
}
