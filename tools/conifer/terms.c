#include "tools/conifer/terms.h"

#include "engine/base/home.h"
#include "engine/proxy/money.h"
#include "engine/proxy/upstream.h"
#include "tools/conifer/recorder.h"

#include <inttypes.h>

bool terms_read(cli *cli, terms_flags *given)
{
    proxy_terms *terms = &given->terms;
    oa_error *error = &cli->error;
    upstream_target target;
    if (given->price.ptr && !money_parse_prices(given->price, &terms->prices, error))
        return oa_fail_context(error, "--price");
    terms->budget_nanousd.set = given->budget.ptr != NULL;
    if (given->budget.ptr && !money_parse(given->budget, &terms->budget_nanousd.value, error))
        return oa_fail_context(error, "--budget");
    if (given->budget.ptr && !given->price.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "--budget needs --price, or every call would count as free");
    /* It is not quoted, since it may be the key itself. */
    if (terms->credential.ptr &&
        !oa_validate(&proxy_credential_descriptor, &(oa_json){.kind = OA_JSON_STRING, .string = terms->credential},
                     cli->arena, error))
        return oa_fail(error, OA_ERROR_INVALID,
                       "--credential takes env:VARIABLE or key:NAME, and never the key itself");
    return (!given->rack.ptr || recorder_rack_named(cli, given->rack, &terms->rack_id)) &&
           (!terms->upstream.ptr || upstream_parse(terms->upstream, cli->arena, &target, error)) &&
           oa_validate(&proxy_terms_descriptor, proxy_terms_to_json(terms, cli->arena), cli->arena, error);
}

bool terms_read_port(cli *cli, oa_opt_int flag, int *port)
{
    if (flag.value < 0 || flag.value > UINT16_MAX)
        return oa_fail(&cli->error, OA_ERROR_INVALID, "--port must be from 0 to 65535");
    *port = flag.set ? (int)flag.value : PROXY_DEFAULT_PORT;
    return true;
}

bool terms_ensure_proxy(cli *cli, oa_opt_int port, proxy_link *link)
{
    int number;
    const char *home = home_open(cli->arena, &cli->error);
    return home && terms_read_port(cli, port, &number) &&
           proxy_link_ensure(home, number, cli->arena, link, &cli->error);
}

oa_str terms_describe_spend(int64_t turns, int64_t input_tokens, int64_t output_tokens, int64_t nanousd,
                            oa_arena *arena)
{
    return oa_str_format(arena, "%" PRId64 " turn%s, %" PRId64 " tokens in and %" PRId64 " out, %s", turns,
                         turns == 1 ? "" : "s", input_tokens, output_tokens, money_spell(nanousd, arena).ptr);
}
