/* Looking steps, inputs and channels up by name. */
#include "engine/workflow/ensemble/names.h"

#include "engine/text/text.h"

#include <ctype.h>
#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return oa_str_compare(((const ensemble_name *)a)->name, ((const ensemble_name *)b)->name);
}

static int compare_names_then_indexes(const void *a, const void *b)
{
    size_t left = ((const ensemble_name *)a)->index;
    size_t right = ((const ensemble_name *)b)->index;
    int order = compare_names(a, b);
    return order != 0 ? order : (left > right) - (left < right);
}

void ensemble_names_sort(ensemble_names *names)
{
    if (names->count > 1)
        qsort(names->items, names->count, sizeof *names->items, compare_names_then_indexes);
}

size_t ensemble_names_find(ensemble_names names, oa_str name)
{
    if (names.count == 0)
        return ENSEMBLE_NONE;
    ensemble_name wanted = {.name = name};
    const ensemble_name *found = bsearch(&wanted, names.items, names.count, sizeof wanted, compare_names);
    return found ? found->index : ENSEMBLE_NONE;
}

oa_str ensemble_names_nearest(ensemble_names names, oa_str word)
{
    oa_arena scratch = {0};
    oa_str_list candidates = {0};
    for (size_t i = 0; i < names.count; i++)
        OA_APPEND(&scratch, &candidates, names.items[i].name);
    oa_str nearest = text_nearest(word, candidates);
    oa_arena_free(&scratch);
    return nearest;
}

bool ensemble_name_is_valid(oa_str name)
{
    for (size_t i = 0; i < name.len; i++) {
        unsigned char byte = (unsigned char)name.ptr[i];
        if (byte < 0x80 && !isalnum(byte) && byte != '_' && byte != '-')
            return false;
    }
    return name.len > 0 && name.len <= ENSEMBLE_MAX_NAME;
}
