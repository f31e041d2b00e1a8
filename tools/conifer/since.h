/* The value of a --since flag. */
#ifndef TOOLS_CONIFER_SINCE_H
#define TOOLS_CONIFER_SINCE_H

#include "oa/codec.h"

#define SINCE_HELP "Only from this time on, or in this last span: 7d"

/* A time, or a duration that counts back from now. */
bool since_parse(oa_str text, oa_opt_int *since, oa_error *error);

#endif
