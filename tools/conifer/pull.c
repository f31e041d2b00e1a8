/* conifer pull */
#include "engine/model/pull/pull.h"

#include "engine/base/home.h"
#include "engine/model/pull/catalog.h"
#include "engine/model/pull/recipe.h"
#include "tools/conifer/progress_bar.h"
#include "tools/conifer/verbs.h"

static int list_models(cli *cli, const char *home)
{
    hub_library library;
    if (!model_library_list(home, cli->arena, &library, &cli->error))
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &hub_library_descriptor, &library);
    for (size_t i = 0; !cli->json && i < library.models.count; i++) {
        const hub_model *model = &library.models.items[i];
        oa_str about = model->summary.ptr ? model->summary : model->source;
        cli_print("%-28s %-10s %.*s\n", model->name.ptr, model->path.ptr ? "here" : "not pulled", OA_STR_ARG(about));
    }
    return CLI_OK;
}

static bool pull_showing_progress(cli *cli, pull_request request, hub_model *model)
{
    progress_bar bar = {0};
    request.progress = (pull_progress){.report = progress_bar_report, .context = &bar};
    bool pulled = model_pull(&request, cli->arena, model, &cli->error);
    progress_bar_finish(&bar);
    return pulled;
}

/* One that is here wins, so that a machine which cannot get the first choice does not ask for it on every start. */
static bool pull_default(cli *cli, pull_request request, hub_model *model)
{
    for (const catalog_entry *entry = catalog; entry->name; entry++) {
        if (entry->is_default && model_library_find(request.home, oa_cstr(entry->name), cli->arena, model, &cli->error))
            return true;
    }
    for (const catalog_entry *entry = catalog; entry->name; entry++) {
        if (!entry->is_default)
            continue;
        if (request.wanted.ptr && !cli->json)
            cli_note("%s\nTrying %s instead.\n", cli->error.message, entry->name);
        request.wanted = oa_cstr(entry->name);
        if (pull_showing_progress(cli, request, model))
            return true;
    }
    return false;
}

static int pull_one(cli *cli, pull_request request)
{
    hub_model model;
    if (!(request.wanted.ptr ? pull_showing_progress : pull_default)(cli, request, &model))
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &hub_model_descriptor, &model);
    else
        cli_print("%s\n", model.path.ptr);
    return CLI_OK;
}

static int pull(cli *cli)
{
    oa_opt_bool list = {0};
    pull_request request = {0};
    const cli_flag flags[] = {
        {.name = "as", .value = "NAME", .text = &request.name, .help = "Store the model under this name"},
        {.name = "list", .boolean = &list, .help = "Show the models that are here, and the catalog"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if (cli->operands.count > 0)
        request.wanted = cli->operands.items[0];
    if (list.value && request.wanted.ptr)
        return cli_misuse(cli, "--list takes no model");
    if (request.name.ptr && !request.wanted.ptr)
        return cli_misuse(cli, "--as needs a model to pull");
    if (!(request.home = (list.value ? home_find : home_open)(cli->arena, &cli->error)))
        return cli_report(cli);
    return list.value ? list_models(cli, request.home) : pull_one(cli, request);
}

const cli_verb pull_verb = {
    .name = "pull",
    .operands = "[NAME[:TYPE]|OWNER/REPO[:FILE]]",
    .summary = "Download a model from Hugging Face, and print its path",
    .details = "Takes a GGUF file, or converts a Llama checkpoint. FILE may be a weight TYPE, such as Q4_K_M.\n"
               "A checkpoint converts to " RECIPE_NAMES "; the first is the default.\n"
               "With no model, takes the first of the catalog's defaults that it can get.\n"
               "Reads HF_TOKEN and HF_ENDPOINT. A pull that was cut short goes on where it stopped.",
    .run = pull,
};
