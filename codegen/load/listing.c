#include "codegen/load/listing.h"

#include "oa/file.h"

#define SPACE " \t"

static oa_str_list words_of(oa_str line, oa_arena *arena)
{
    oa_str_list words = {0};
    char *rest;
    for (char *word = strtok_r((char *)oa_str_copy(arena, line).ptr, SPACE, &rest); word && *word != '#';
         word = strtok_r(NULL, SPACE, &rest))
        OA_APPEND(arena, &words, oa_cstr(word));
    return words;
}

bool listing_read(sources *from, const char *path, listing *entries)
{
    path = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
    position at = sources_start_of(from, path);
    oa_str text;
    oa_error error;
    if (!oa_file_read_text(path, SOURCES_MAX_FILE_SIZE, from->arena, &text, &error))
        return sources_error_at(from, (position){.file = at.file}, "%s", error.message);

    for (oa_str line; oa_str_split(&text, '\n', &line); at.line++) {
        listing_entry entry = {words_of(line, from->arena), at};
        if (entry.words.count > 0)
            OA_APPEND(from->arena, entries, entry);
    }
    return true;
}

oa_str_list listing_first_words(listing entries, oa_arena *arena)
{
    oa_str_list words = {0};
    for (size_t i = 0; i < entries.count; i++)
        OA_APPEND(arena, &words, entries.items[i].words.items[0]);
    return words;
}
