/* From a verb's arguments to its flags and operands. */
#include "engine/text/text.h"
#include "tools/conifer/cli.h"
#include "tools/conifer/cli_help.h"

#define misuse(cli, ...) ((cli)->status = cli_misuse((cli), __VA_ARGS__), false)

static const cli_flag *find_flag(const cli_flag *flags, oa_str name)
{
    for (const cli_flag *flag = flags; flag->name; flag++) {
        if (oa_str_is(name, flag->name))
            return flag;
    }
    return NULL;
}

static bool refuse_unknown_flag(cli *cli, const cli_flag *flags, oa_str word)
{
    oa_str_list names = {0};
    for (const cli_flag *flag = flags; flag->name; flag++)
        OA_APPEND(cli->arena, &names, oa_cstr(flag->name));
    oa_str nearest = text_nearest(oa_str_slice(word, strspn(word.ptr, "-"), word.len), names);
    if (nearest.ptr)
        return misuse(cli, "there is no flag %.*s; did you mean --%s?", OA_STR_ARG(word), nearest.ptr);
    return misuse(cli, "there is no flag %.*s", OA_STR_ARG(word));
}

static bool set_switch(cli *cli, const cli_flag *flag, bool on, oa_str value)
{
    if (value.ptr)
        return misuse(cli, "--%s takes no value", flag->name);
    *flag->boolean = oa_some_bool(on);
    return true;
}

/* Without an attached `value`, it is the next argument. */
static bool set_value(cli *cli, const cli_flag *flag, oa_str value)
{
    if (!value.ptr && *cli->arguments && !oa_str_starts_with(oa_cstr(*cli->arguments), "--"))
        value = oa_cstr(*cli->arguments++);
    if (!value.ptr)
        return misuse(cli, "--%s needs a value: --%s %s", flag->name, flag->name, flag->value);

    int64_t number;
    if (flag->text)
        *flag->text = value;
    else if (flag->list)
        OA_APPEND(cli->arena, flag->list, value);
    else if (oa_str_to_int(value, &number))
        *flag->integer = oa_some_int(number);
    else
        return misuse(cli, "--%s needs a whole number, not `%s`", flag->name, value.ptr);
    return true;
}

static bool read_flag(cli *cli, const cli_flag *flags, const char *argument)
{
    oa_str value = oa_cstr(strcmp(argument, "-h") == 0 ? "--help" : argument);
    oa_str word;
    oa_str_split(&value, '=', &word);

    const cli_flag *flag = oa_str_starts_with(word, "--") ? find_flag(flags, oa_str_slice(word, 2, word.len)) : NULL;
    if (flag)
        return flag->boolean ? set_switch(cli, flag, true, value) : set_value(cli, flag, value);
    flag = oa_str_starts_with(word, "--no-") ? find_flag(flags, oa_str_slice(word, 5, word.len)) : NULL;
    if (flag && flag->boolean)
        return set_switch(cli, flag, false, value);
    return refuse_unknown_flag(cli, flags, word);
}

static bool read_arguments(cli *cli, const cli_flag *flags)
{
    bool only_operands = false;
    while (*cli->arguments) {
        const char *argument = *cli->arguments++;
        if (only_operands || argument[0] != '-' || argument[1] == '\0')
            OA_APPEND(cli->arena, &cli->operands, oa_cstr(argument));
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else if (!read_flag(cli, flags, argument))
            return false;
    }
    return true;
}

static bool check_operands(cli *cli)
{
    size_t count = 0;
    bool repeats = false;
    oa_str rest = oa_cstr(cli->verb->operands);
    for (oa_str name; oa_str_split(&rest, ' ', &name); count++) {
        if (count >= cli->operands.count && !oa_str_starts_with(name, "["))
            return misuse(cli, "%.*s is missing", OA_STR_ARG(name));
        repeats = oa_str_ends_with(name, "...") || oa_str_ends_with(name, "...]");
    }
    if (cli->operands.count > count && !repeats)
        return misuse(cli, "did not expect `%s`", cli->operands.items[count].ptr);
    return true;
}

bool cli_parse(cli *cli, const cli_flag *flags)
{
    oa_opt_bool json = {.value = cli->json};
    oa_opt_bool help = {0};
    struct {
        OA_LIST_OF(cli_flag);
    } all = {0};
    for (const cli_flag *flag = flags; flag && flag->name; flag++)
        OA_APPEND(cli->arena, &all, *flag);
    OA_APPEND(cli->arena, &all, (cli_flag){.name = "json", .boolean = &json, .help = "Print JSON"});
    OA_APPEND(cli->arena, &all, (cli_flag){.name = "help", .boolean = &help, .help = "Print this help"});
    OA_APPEND(cli->arena, &all, (cli_flag){0});

    if (!read_arguments(cli, all.items))
        return false;
    cli->json = json.value;
    if (!help.value)
        return check_operands(cli);
    (cli->describe ? cli->describe : cli_print_help)(cli, all.items);
    cli->status = CLI_OK;
    return false;
}
