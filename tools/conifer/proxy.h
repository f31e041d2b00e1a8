/* The verbs of `conifer proxy` that talk to a running one. */
#ifndef TOOLS_CONIFER_PROXY_H
#define TOOLS_CONIFER_PROXY_H

#include "tools/conifer/cli.h"

extern const cli_verb proxy_mint_verb;
extern const cli_verb proxy_revoke_verb;
extern const cli_verb proxy_tokens_verb;

#endif
