/* Observe's queries, as far as their rows. The input is a surface's name, a space, and the query. */
#include "engine/observe/observe.h"
#include "engine/engine.h"
#include "engine/observe/git/sweeper.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

static engine *host;

void fuzz_open(oa_arena *arena)
{
    host = fuzz_engine(arena);
    git_sweeper_begin(host->git_sweeper);
    for (int tries = 0; !fuzz_one(OA_STR("git {\"measures\": [\"commits\"]}"), arena); tries++) {
        fuzz_require(tries < 600, "the first sweep ends");
        usleep(100000);
    }
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    oa_error error;
    oa_str name;
    const oa_json *query = oa_str_split(&input, ' ', &name) ? oa_json_parse(input, arena, &error) : NULL;
    if (!query)
        return false;
    observe_request request = {.arena = arena, .surface = oa_str_copy(arena, name)};
    host_observe_envelope envelope = observe_run_query(host->observe, &request, query);
    if (!envelope.error)
        return true;
    fuzz_require(!oa_str_is(envelope.error->code, "INTERNAL"), observe_explain(envelope.error, arena).ptr);
    return false;
}
