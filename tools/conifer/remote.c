#include "tools/conifer/remote.h"

#include "engine/base/home.h"
#include "engine/base/keychain.h"
#include "engine/config/address.h"
#include "engine/config/config.h"

bool remote_connect(cli *cli, oa_client *client)
{
    control_address address;
    oa_str credential;
    *client = (oa_client){.max_body = SIZE_MAX}; /* the queue of staged changes has no limit */
    const char *home = home_find(cli->arena, &cli->error);
    if (!home || !address_find(home, cli->arena, &address, &cli->error) ||
        !address_find_token(home, cli->arena, &client->bearer, &cli->error) ||
        !keychain_get(home, CONFIG_OPERATOR_KEY, cli->arena, &credential, &cli->error))
        return false;
    client->base_url = address.control_url.ptr;
    oa_http_header_add(cli->arena, &client->headers, "x-conifer-operator", credential);
    return true;
}

bool remote_begin(cli *cli, const cli_flag *flags, oa_client *client)
{
    if (!cli_parse(cli, flags))
        return false;
    if (remote_connect(cli, client))
        return true;
    cli->status = cli_report(cli);
    return false;
}

bool remote_echo(const cli *cli, const oa_http_reply *reply)
{
    if (cli->json && reply->body.len > 0)
        cli_print("%.*s\n", OA_STR_ARG(oa_str_trim(reply->body)));
    return cli->json;
}

void remote_read(const cli *cli, const oa_json *value, const oa_type *type, void *out)
{
    oa_decoder decoder = {.arena = cli->arena, .tolerant = true};
    memset(out, 0, type->size);
    if (!oa_decoder_bind(&decoder, (oa_ref){.type = type}, value, out))
        memset(out, 0, type->size);
}

void remote_read_extra(const cli *cli, oa_json_map extra, const oa_type *type, void *out)
{
    oa_json_member *members = OA_NEW_ARRAY(cli->arena, oa_json_member, extra.count);
    for (size_t i = 0; i < extra.count; i++)
        members[i] = (oa_json_member){.key = extra.items[i].key, .value = *extra.items[i].value};
    remote_read(cli, &(oa_json){.kind = OA_JSON_OBJECT, .object = {members, extra.count}}, type, out);
}
