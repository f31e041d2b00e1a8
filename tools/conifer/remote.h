/* For the verbs that talk to the Host of this home. */
#ifndef TOOLS_CONIFER_REMOTE_H
#define TOOLS_CONIFER_REMOTE_H

#include "oa/client.h"
#include "tools/conifer/cli.h"

/* A client for the control port, with the Host's token and the operator credential. Sets `cli->error` on failure. */
bool remote_connect(cli *cli, oa_client *client);

/* cli_parse() and then remote_connect(). False means that the verb should return `cli->status`. */
bool remote_begin(cli *cli, const cli_flag *flags, oa_client *client);

/* Under --json, prints the reply's body, if it has one, and returns true: the verb then has nothing more to say. */
bool remote_echo(const cli *cli, const oa_http_reply *reply);

/* Reads a free-form value as the shape that this Host gives it. What does not fit leaves `out` zeroed. */
void remote_read(const cli *cli, const oa_json *value, const oa_type *type, void *out);

/* The same for the members that this Host adds to a frozen shape. */
void remote_read_extra(const cli *cli, oa_json_map extra, const oa_type *type, void *out);

#endif
