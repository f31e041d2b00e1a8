#include "control_types.h"
#include "host_operations.h"
#include "tools/conifer/verbs.h"

static int print_version(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    control_version version = {.version = OA_STR(CONIFER_VERSION), .contract_version = oa_cstr(host_api.version)};
    if (cli->json)
        cli_print_json(cli, &control_version_descriptor, &version);
    else
        cli_print("conifer %s (contract %s)\n", version.version.ptr, version.contract_version.ptr);
    return CLI_OK;
}

const cli_verb version_verb = {.name = "version", .summary = "Print the version", .run = print_version};
