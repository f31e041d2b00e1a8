/* Prints which documented statuses of the frozen contracts the last test run exercised: exercised [FILE] */
#include "tests/support/exercised.h"

#include "host_operations.h"
#include "oa/file.h"
#include "search_operations.h"

#include <limits.h>
#include <stdio.h>

typedef struct pair_count {
    size_t documented;
    size_t exercised;
} pair_count;

/* `record` starts with a line feed. */
static void report_operation(const oa_operation *operation, const char *record, oa_arena *arena, pair_count *tally)
{
    oa_buf seen = {.arena = arena};
    oa_buf missed = {.arena = arena};
    for (size_t i = 0; i < operation->response_count; i++) {
        int status = operation->responses[i].status;
        if (i > 0 && status == operation->responses[i - 1].status)
            continue;
        bool exercised = strstr(record, oa_str_format(arena, "\n%s %d\n", operation->id, status).ptr);
        oa_buf_printf(exercised ? &seen : &missed, " %d", status);
        tally->documented++;
        tally->exercised += exercised;
    }
    printf("  %-28s %-24s%s\n", operation->id, oa_buf_str(&seen).ptr, oa_buf_str(&missed).ptr);
}

/* Returns whether every pair was exercised. */
static bool report_api(const oa_api *api, const char *record, oa_arena *arena)
{
    pair_count tally = {0};
    printf("%-31s %-23s %s\n", api->title, "exercised", "not exercised");
    for (size_t i = 0; i < api->operation_count; i++)
        report_operation(api->operations[i], record, arena, &tally);
    printf("%s: %zu of %zu documented operation and status pairs exercised\n\n", api->title, tally.exercised,
           tally.documented);
    return tally.exercised == tally.documented;
}

int main(int argc, char **argv)
{
    oa_arena arena = {0};
    oa_error error;
    oa_str lines;
    bool is_whole = false;
    if (oa_file_read(argc > 1 ? argv[1] : EXERCISED_FILE, INT_MAX, &arena, &lines, &error)) {
        const char *record = oa_str_format(&arena, "\n%s", lines.ptr).ptr;
        is_whole = report_api(&search_api, record, &arena);
        is_whole &= report_api(&host_api, record, &arena);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    oa_arena_free(&arena);
    return is_whole ? 0 : 1;
}
