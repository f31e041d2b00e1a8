/* The verbs of `conifer observe` that ask; those that enrol are in observe.c. */
#ifndef TOOLS_CONIFER_OBSERVE_H
#define TOOLS_CONIFER_OBSERVE_H

#include "tools/conifer/cli.h"

extern const cli_verb observe_ask_verb;
extern const cli_verb observe_query_verb;

#endif
