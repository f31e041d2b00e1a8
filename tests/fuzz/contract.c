/* The contract loader, and every emitter on what it accepts. */
#include "codegen/emit/emit.h"
#include "tests/fuzz/fuzz.h"

void fuzz_open(oa_arena *arena)
{
    (void)arena;
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    fuzz_write("api.yaml", input);
    sources *from = sources_new(arena);
    from->quiet = true;
    emitter output = {.api = api_load(from, "api.yaml"), .arena = arena};
    fuzz_require(output.api || from->error_count > 0, "a refusal is explained");
    if (!output.api)
        return false;
    api_name(output.api, NULL);
    emit_all(&output);
    api_release(output.api);
    return from->error_count == 0;
}
