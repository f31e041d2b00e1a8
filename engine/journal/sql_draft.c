#include "engine/journal/sql_draft.h"

static void add(sql_draft *draft, oa_str text, const sql_value *values, size_t count)
{
    oa_buf_add(&draft->text, text);
    *oa_buf_reserve(&draft->text, 0) = '\0';
    for (size_t i = 0; i < count; i++)
        OA_APPEND(draft->text.arena, &draft->values, values[i]);
}

void sql_draft_add_with(sql_draft *draft, sql_arguments arguments)
{
    add(draft, arguments.items[0].bytes, arguments.items + 1, arguments.count - 1);
}

void sql_draft_append(sql_draft *draft, const sql_draft *part)
{
    add(draft, (oa_str){part->text.data, part->text.len}, part->values.items, part->values.count);
}
