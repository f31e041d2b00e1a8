/* The flags that say what a proxy token allows, which several verbs take. */
#ifndef TOOLS_CONIFER_TERMS_H
#define TOOLS_CONIFER_TERMS_H

#include "engine/proxy/link.h"
#include "tools/conifer/cli.h"

/* As typed. */
typedef struct terms_flags {
    proxy_terms terms;
    oa_str price;
    oa_str budget;
    oa_str rack;
} terms_flags;

/* clang-format off */
#define UPSTREAM_FLAGS(given) \
    {.name = "upstream", .value = "URL", .text = &(given)->terms.upstream, .help = "Where calls go (the Host)"}, \
    {.name = "credential", .value = "env:VAR|key:NAME", .text = &(given)->terms.credential, \
     .help = "Where the upstream's key is"}, \
    {.name = "model", .value = "NAME", .text = &(given)->terms.model, .help = "Send every call to this model"}, \
    {.name = "price", .value = "IN,OUT", .text = &(given)->price, \
     .help = "Dollars for a million tokens; may go on with ,CACHE_READ,CACHE_WRITE"}, \
    {.name = "max-output-tokens", .value = "N", .integer = &(given)->terms.max_output_tokens, \
     .help = "The bound for a call that names none (16384)"}, \
    {.name = "rack", .value = "RACK", .text = &(given)->rack, .help = "Record the turns in this armed rack"}

#define LIMIT_FLAGS(given) \
    {.name = "budget", .value = "DOLLARS", .text = &(given)->budget, .help = "Spend no more than this"}, \
    {.name = "max-turns", .value = "N", .integer = &(given)->terms.max_turns, .help = "Allow this many model calls"}

#define PROXY_PORT_FLAG(port) \
    {.name = "port", .value = "N", .integer = (port), .help = "The proxy's port; 0 picks a free one (8402)"}
/* clang-format on */

/* Completes `given->terms`, and checks them. These set `cli->error` on failure. */
bool terms_read(cli *cli, terms_flags *given);

/* The home's proxy, which is started on `port` if none answers. */
bool terms_ensure_proxy(cli *cli, oa_opt_int port, proxy_link *link);

bool terms_read_port(cli *cli, oa_opt_int flag, int *port);

/* Such as "3 turns, 1200 tokens in and 80 out, $0.0048". */
oa_str terms_describe_spend(int64_t turns, int64_t input_tokens, int64_t output_tokens, int64_t nanousd,
                            oa_arena *arena);

#endif
