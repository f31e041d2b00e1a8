/* From the command's first words to the verb that they name. */
#include "engine/text/text.h"
#include "tools/conifer/cli.h"
#include "tools/conifer/cli_help.h"

const cli_verb *cli_find_verb(const cli_verb *group, const char *name)
{
    for (const cli_verb *const *verb = group->verbs; *verb; verb++) {
        if (strcmp((*verb)->name, name) == 0)
            return *verb;
    }
    return NULL;
}

static int refuse_unknown_verb(cli *cli, const char *name)
{
    oa_str_list names = {0};
    for (const cli_verb *const *verb = cli->verb->verbs; *verb; verb++)
        OA_APPEND(cli->arena, &names, oa_cstr((*verb)->name));
    oa_str nearest = text_nearest(oa_cstr(name + strspn(name, "-")), names);
    if (nearest.ptr)
        return cli_misuse(cli, "there is no command `%s`; did you mean `%s`?", name, nearest.ptr);
    return cli_misuse(cli, "there is no command `%s`", name);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

int cli_run(cli *cli)
{
    bool help = false;
    while (cli->verb->verbs && *cli->arguments) {
        const char *word = *cli->arguments++;
        const cli_verb *verb = cli_find_verb(cli->verb, strcmp(word, "--version") == 0 ? "version" : word);
        if (verb) {
            cli->verb = verb;
            cli->command = oa_str_format(cli->arena, "%s %s", cli->command, verb->name).ptr;
        } else if (asks_for_help(word)) {
            help = true;
        } else if (strcmp(word, "--json") == 0) {
            cli->json = true;
        } else if (cli->verb->run && word[0] == '-') {
            cli->arguments--; /* a flag of the group's default */
            break;
        } else {
            return refuse_unknown_verb(cli, word);
        }
    }
    if (cli->verb->verbs && (help || !cli->verb->run)) {
        cli_print_help(cli, NULL);
        return help ? CLI_OK : CLI_MISUSED;
    }
    /* Only the verb knows its flags, so `conifer help serve` becomes `conifer serve --help`. */
    if (help)
        *--cli->arguments = "--help";
    return cli->verb->run(cli);
}
