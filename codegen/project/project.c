#include "codegen/project/project.h"

#include "codegen/load/folder.h"
#include "codegen/model/words.h"

#include <unistd.h>

const char *project_path(const project *self, const char *format, ...)
{
    oa_buf path = {.arena = self->arena};
    if (self->folder)
        oa_buf_printf(&path, "%s/", self->folder);
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&path, format, arguments);
    va_end(arguments);
    return oa_buf_str(&path).ptr;
}

oa_str_list project_find_files(const project *self, const char *folder, const char *suffix)
{
    const char *path = project_path(self, "%s", folder);
    oa_str_list paths = {0};
    oa_error error;
    if (access(path, F_OK) == 0 && !folder_find_files(path, suffix, self->arena, &paths, &error))
        sources_error_at(self->sources, (position){.file = sources_start_of(self->sources, path).file}, "%s",
                         error.message);
    return paths;
}

bool project_serves(const project_contract *contract, const api_operation *operation)
{
    return !oa_str_list_contains(contract->emitter.unbuilt, operation->id);
}

static bool read_entry(const project *self, const listing_entry *entry, project_contract *contract)
{
    const oa_str *words = entry->words.items;
    if (entry->words.count < 2)
        return sources_error_at(self->sources, entry->at, "write a prefix, and then the contract's file");
    if (!words_is_prefix(words[0].ptr))
        return sources_error_at(self->sources, entry->at, "a prefix " WORDS_PREFIX_RULE);
    for (size_t i = 0; i < self->contracts.count; i++)
        if (oa_str_is(words[0], self->contracts.items[i].emitter.api->prefix))
            return sources_error_at(self->sources, entry->at, "the prefix %s is taken already", words[0].ptr);
    contract->is_locked = entry->words.count == 3 && oa_str_is(words[2], "locked");
    if (entry->words.count > 2 && !contract->is_locked)
        return sources_error_at(self->sources, entry->at, "only the word `locked` may follow the contract's file");
    contract->path = project_path(self, "contracts/%s", words[1].ptr);
    return true;
}

static bool load_contract(project *self, const listing_entry *entry)
{
    project_contract contract = {
        .at = entry->at,
        .emitter = {.arena = self->arena, .unbuilt = listing_first_words(self->unbuilt, self->arena)},
    };
    if (!read_entry(self, entry, &contract))
        return false;
    contract.emitter.api = api_load(self->sources, contract.path);
    if (!contract.emitter.api)
        return false;
    api_name(contract.emitter.api, entry->words.items[0].ptr);
    OA_APPEND(self->arena, &self->contracts, contract);
    return true;
}

static void generate(const project *self, emitter *e)
{
    const char *fixtures_folder = project_path(self, PROJECT_FIXTURES);
    if (access(fixtures_folder, F_OK) != 0 || fixtures_load(e->api, fixtures_folder, &e->fixtures))
        emit_all(e);
    else
        e->fixtures = (fixtures){0};
}

bool project_load(project *self, sources *from, const char *folder)
{
    *self = (project){.sources = from, .arena = from->arena, .folder = folder, .handlers_by_name.arena = from->arena};
    listing index = {0};
    const char *unbuilt = project_path(self, PROJECT_UNBUILT);
    if (!listing_read(from, project_path(self, PROJECT_INDEX), &index) ||
        (access(unbuilt, F_OK) == 0 && !listing_read(from, unbuilt, &self->unbuilt)))
        return false;
    if (index.count == 0)
        return sources_error_at(from, sources_start_of(from, project_path(self, PROJECT_INDEX)),
                                "this lists no contract; give each a line, as PREFIX FILE");
    for (size_t i = 0; i < index.count; i++)
        if (!load_contract(self, &index.items[i]))
            return false;
    for (size_t i = 0; i < self->contracts.count; i++)
        generate(self, &self->contracts.items[i].emitter);
    handlers_find(self);
    return true;
}

void project_release(project *self)
{
    for (size_t i = 0; i < self->contracts.count; i++)
        api_release(self->contracts.items[i].emitter.api);
}
