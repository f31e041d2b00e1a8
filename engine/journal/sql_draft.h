/*
 * A statement that is put together as the program runs. Its text still comes from constants alone, and every value is
 * still an argument:
 *
 *     sql_draft draft = sql_draft_start(arena);
 *     sql_draft_add(&draft, "SELECT name FROM pets WHERE age > ?", age);
 *     if (owner.ptr)
 *         sql_draft_add(&draft, " AND owner = ?", owner);
 *     for (sql_row *row = sql_query_draft(db, &draft); sql_next(row);)
 */
#ifndef ENGINE_JOURNAL_SQL_DRAFT_H
#define ENGINE_JOURNAL_SQL_DRAFT_H

#include "engine/journal/sql.h"

typedef struct sql_draft {
    oa_buf text;
    struct {
        OA_LIST_OF(sql_value);
    } values;
} sql_draft;

static inline sql_draft sql_draft_start(oa_arena *arena)
{
    return (sql_draft){.text = {.arena = arena}};
}

/* Appends text, and an argument for each plain `?` in it. Strings are not copied until the draft is run. */
#define sql_draft_add(draft, ...) sql_draft_add_with((draft), SQL_ARGUMENTS(__VA_ARGS__))

void sql_draft_add_with(sql_draft *draft, sql_arguments arguments);

void sql_draft_append(sql_draft *draft, const sql_draft *part);

/* As sql_query(), but the compiled statement is kept only until the transaction ends. */
OA_NEVER_NULL sql_row *sql_query_draft(sql *db, const sql_draft *draft);

#endif
