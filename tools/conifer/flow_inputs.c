/* KEY=VALUE operands as typed inputs. */
#include "ensemble_types.h"
#include "tools/conifer/flow.h"

static bool is_text(const ensemble_input_schema *schema, oa_str key)
{
    for (size_t i = 0; i < schema->properties.extra.count; i++)
        if (oa_str_equal(schema->properties.extra.items[i].key, key))
            return schema->properties.extra.items[i].value.type == ENSEMBLE_INPUT_TYPE_STRING;
    return true;
}

/* What does not parse stays text, so that the Host says what it should have been. */
static oa_json typed(oa_str text, bool as_text, oa_arena *arena)
{
    oa_error ignored;
    const oa_json *value = as_text ? NULL : oa_json_parse(text, arena, &ignored);
    return value ? *value : (oa_json){.kind = OA_JSON_STRING, .string = text};
}

bool flow_read_inputs(cli *cli, const oa_json *schema, const oa_json **inputs)
{
    ensemble_input_schema declared;
    remote_read(cli, schema, &ensemble_input_schema_descriptor, &declared);
    oa_json_member *members = OA_NEW_ARRAY(cli->arena, oa_json_member, cli->operands.count);
    oa_json *object = OA_NEW(cli->arena, oa_json);
    *object = (oa_json){.kind = OA_JSON_OBJECT, .object.members = members};
    for (size_t i = 1; i < cli->operands.count && cli->status == CLI_OK; i++) {
        oa_str value = cli->operands.items[i], key;
        oa_str_split(&value, '=', &key);
        if (!value.ptr || key.len == 0)
            cli->status = cli_misuse(cli, "an input is written KEY=VALUE, not `%s`", cli->operands.items[i].ptr);
        else if (oa_json_find(object, key))
            cli->status = cli_misuse(cli, "the input %.*s is given twice", OA_STR_ARG(key));
        else
            members[object->object.count++] = (oa_json_member){key, typed(value, is_text(&declared, key), cli->arena)};
    }
    *inputs = object->object.count > 0 ? object : NULL;
    return cli->status == CLI_OK;
}
