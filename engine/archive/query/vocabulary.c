#include "engine/archive/query/vocabulary.h"

#include "engine/text/text.h"

/* Leaves room in an error's sentence. */
#define MAX_LISTED_BYTES 300

/* Takes observed_events for observed-events. */
static bool is_spelling_of(oa_str typed, const char *name)
{
    const char *hyphen = strchr(name, '-');
    size_t at = hyphen ? (size_t)(hyphen - name) : 0;
    if (hyphen && at < typed.len && typed.ptr[at] == '_')
        return strncasecmp(typed.ptr, name, at) == 0 &&
               oa_str_is_nocase(oa_str_slice(typed, at + 1, typed.len), hyphen + 1);
    return oa_str_is_nocase(typed, name);
}

const query_source *query_source_named(oa_str name)
{
    for (query_unit unit = 1; unit <= QUERY_LAST_UNIT; unit++) {
        const query_source *source = query_source_of(unit);
        if (is_spelling_of(name, source->singular) || is_spelling_of(name, source->plural))
            return source;
    }
    return NULL;
}

oa_str_list query_source_names(bool plural, oa_arena *arena)
{
    oa_str_list names = {0};
    for (query_unit unit = 1; unit <= QUERY_LAST_UNIT; unit++)
        OA_APPEND(arena, &names, oa_cstr(plural ? query_source_of(unit)->plural : query_source_of(unit)->singular));
    return names;
}

static bool is_named(const query_field *field, oa_str name)
{
    size_t length = strlen(field->name);
    if (!oa_str_is_nocase(oa_str_slice(name, 0, length), field->name))
        return false;
    oa_str ending = oa_str_slice(name, length, name.len);
    return ending.len == 0 || (field->match == QUERY_MATCH_REFERENCE &&
                               (oa_str_is_nocase(ending, "_ref") || oa_str_is_nocase(ending, "_refs")));
}

const query_field *query_field_named(const query_source *source, oa_str name)
{
    for (const query_field *field = source->fields; field->name; field++)
        if (is_named(field, name))
            return field;
    return NULL;
}

oa_str_list query_field_names(const query_source *source, oa_arena *arena)
{
    oa_str_list names = {0};
    for (const query_field *field = source->fields; field->name; field++)
        OA_APPEND(arena, &names, oa_cstr(field->name));
    return names;
}

oa_str_list query_words(const char *const *words, oa_arena *arena)
{
    oa_str_list list = {0};
    for (; words && *words; words++)
        OA_APPEND(arena, &list, oa_cstr(*words));
    return list;
}

oa_str_list query_field_words(const query_field *field, oa_arena *arena)
{
    oa_str_list words = query_words(field->words, arena);
    for (size_t i = 0; field->names && i < field->names->name_count; i++)
        OA_APPEND(arena, &words, field->names->names[i]);
    return words;
}

oa_str query_suggest(oa_str word, oa_str_list known, oa_arena *arena)
{
    oa_str nearest = text_nearest(word, known);
    if (nearest.ptr)
        return oa_str_format(arena, "did you mean `%.*s`?", OA_STR_ARG(nearest));
    oa_buf text = {.arena = arena};
    size_t i = 0;
    for (; i < known.count && text.len < MAX_LISTED_BYTES; i++)
        oa_buf_printf(&text, "%s%.*s", i == 0 ? "use one of " : ", ", OA_STR_ARG(known.items[i]));
    if (i < known.count)
        oa_buf_puts(&text, "...");
    return oa_buf_str(&text);
}
