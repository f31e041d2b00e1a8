#include "codegen/load/listing.h"
#include "codegen/model/words.h"
#include "codegen/verbs/verbs.h"

bool check_prefix(const char *prefix)
{
    return !prefix || words_is_prefix(prefix) || complain("--prefix " WORDS_PREFIX_RULE);
}

static bool generate(const invocation *call, emitter *e)
{
    listing unbuilt = {0};
    if (!check_prefix(call->prefix) || (call->unbuilt && !listing_read(call->sources, call->unbuilt, &unbuilt)))
        return false;
    e->unbuilt = listing_first_words(unbuilt, e->arena);
    e->api = api_load(call->sources, call->operands[0]);
    if (!e->api || (call->fixtures && !fixtures_load(e->api, call->fixtures, &e->fixtures)))
        return false;
    api_name(e->api, call->prefix);
    emit_all(e);
    return call->sources->error_count == 0 && write_files(e, call->out);
}

verdict verb_generate(const invocation *call)
{
    emitter e = {.arena = call->sources->arena};
    bool done = generate(call, &e);
    api_release(e.api);
    return done ? VERDICT_YES : VERDICT_UNUSABLE;
}
