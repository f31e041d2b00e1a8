/* What the files of `conifer recorder` share. */
#ifndef TOOLS_CONIFER_RECORDER_H
#define TOOLS_CONIFER_RECORDER_H

#include "tools/conifer/cli.h"

extern const cli_verb recorder_export_verb;
extern const cli_verb recorder_show_verb;

/* The first operand as a rack's id: "app" means rack_app. Sets `cli->error` on failure. */
bool recorder_operand(cli *cli, oa_str *rack_id);
bool recorder_rack_named(cli *cli, oa_str name, oa_str *rack_id);

/* Sets `cli->error` to say that the rack is not among `known`, and returns false. */
bool recorder_no_such_rack(cli *cli, oa_str rack_id, oa_str_list known);

#endif
