/* conifer-codegen's command line. */
#include "codegen/verbs/verbs.h"

#include <getopt.h>
#include <stdio.h>

typedef struct verb {
    const char *name;
    const char *usage; /* also says which flags it takes, and outside brackets which it needs */
    const char *summary;
    int operand_count;
    verdict (*run)(const invocation *call);
} verb;

static const verb verbs[] = {
    {"generate", "CONTRACT --out DIR [--prefix NAME] [--fixtures DIR] [--unbuilt FILE] [--quiet]",
     "Write the types, server, clients, contract test and reference.", 1, verb_generate},
    {"validate", "CONTRACT [--schema NAME] FILE [--quiet]",
     "Print the JSON in FILE (or -) re-encoded, or its violations. Without --schema, CONTRACT is one JSON Schema.", 2,
     verb_validate},
    {"diff", "OLD NEW [--json]", "List each change to the wire, as additive or breaking.", 2, verb_diff},
    {"new", "CONTRACT --out DIR [--prefix NAME] [--quiet]",
     "Start a project: a CMake build, and a handler for each operation that answers 501.", 1, verb_new},
    {"check", "[--project DIR] [--routes FILE]",
     "Hold a project's contracts against its locks, fixtures, handlers, generated code and mounted routes.", 0,
     verb_check},
    {"bump", "[--project DIR]",
     "Accept a project's changed contracts: regenerate, write the missing handlers, and renew the locks.", 0,
     verb_bump},
};

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("conifer-codegen: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static void print_help(FILE *to)
{
    fputs("Generates C servers and clients from an OpenAPI 3.0 or 3.1 contract.\n", to);
    for (size_t i = 0; i < OA_COUNT(verbs); i++)
        fprintf(to, "\nconifer-codegen %s %s\n    %s\n", verbs[i].name, verbs[i].usage, verbs[i].summary);
    fputs("\n--quiet leaves warnings out. The exit status is 0 for yes, 1 for no (invalid, breaking or drifted),\n"
          "and 2 for input that cannot be used.\n",
          to);
}

static bool parse_flags(const verb *chosen, int argc, char **argv, invocation *call)
{
    const struct {
        const char *name;
        const char **text;
        bool *on;
    } flags[] = {
        {"out", .text = &call->out},         {"prefix", .text = &call->prefix}, {"fixtures", .text = &call->fixtures},
        {"unbuilt", .text = &call->unbuilt}, {"schema", .text = &call->schema}, {"project", .text = &call->project},
        {"routes", .text = &call->routes},   {"json", .on = &call->json},       {"quiet", .on = &call->sources->quiet},
    };
    struct option options[OA_COUNT(flags) + 1] = {0};
    for (size_t i = 0, count = 0; i < OA_COUNT(flags); i++)
        if (strstr(chosen->usage, oa_str_format(call->sources->arena, "--%s", flags[i].name).ptr))
            options[count++] =
                (struct option){flags[i].name, flags[i].text ? required_argument : no_argument, NULL, (int)i};

    for (int found; (found = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (found == '?')
            return false;
        if (flags[found].text)
            *flags[found].text = optarg;
        else
            *flags[found].on = true;
    }
    for (size_t i = 0; i < OA_COUNT(flags); i++) {
        bool is_needed = strstr(chosen->usage, oa_str_format(call->sources->arena, " --%s", flags[i].name).ptr);
        if (flags[i].text && (*flags[i].text ? !**flags[i].text : is_needed))
            return complain("--%s needs a value", flags[i].name);
    }
    call->operands = argv + optind;
    return argc - optind == chosen->operand_count;
}

static verdict run(const verb *chosen, int argc, char **argv)
{
    oa_arena arena = {0};
    invocation call = {.sources = sources_new(&arena)};
    verdict result = VERDICT_UNUSABLE;
    if (parse_flags(chosen, argc, argv, &call))
        result = chosen->run(&call);
    else
        fprintf(stderr, "usage: conifer-codegen %s %s\n", chosen->name, chosen->usage);
    oa_arena_free(&arena);
    return result;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help(stdout);
            return VERDICT_YES;
        }
    }
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        puts("conifer-codegen " CONIFER_VERSION);
        return VERDICT_YES;
    }
    for (size_t i = 0; argc > 1 && i < OA_COUNT(verbs); i++)
        if (strcmp(argv[1], verbs[i].name) == 0)
            return run(&verbs[i], argc - 1, argv + 1);
    if (argc > 1)
        complain("there is no verb \"%s\"", argv[1]);
    print_help(stderr);
    return VERDICT_UNUSABLE;
}
