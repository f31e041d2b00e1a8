/* Every importer, into a real archive. */
#include "engine/archive/import/import.h"
#include "engine/engine.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

/* So that the archive stays small. */
#define IMPORTS_TO_AN_ARCHIVE 500

static archive *store;
static wall_clock *clock_of_host;
static size_t imports;

void fuzz_open(oa_arena *arena)
{
    clock_of_host = fuzz_engine(arena)->clock;
}

static void renew_archive(void)
{
    if (store)
        archive_close(store);
    unlink("archive.db");
    oa_error error;
    store = archive_open(".", clock_of_host, &error);
    fuzz_require(store, error.message);
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    if (imports++ % IMPORTS_TO_AN_ARCHIVE == 0)
        renew_archive();
    /* Under one name, an input of the same size in the same instant would pass for the last. */
    oa_str name = oa_str_format(arena, "log%zu.jsonl", imports);
    fuzz_write(name.ptr, input);
    import_request request = {.paths = {.items = &name, .count = 1}};
    intake_report report;
    oa_error error;
    fuzz_require(import_paths(store, &request, arena, &report, &error), error.message);
    unlink(name.ptr);
    return report.failures.count == 0;
}
