/* From predicates to SQL, in which the text comes from the vocabulary and every value is an argument. */
#ifndef ENGINE_ARCHIVE_QUERY_LOWER_H
#define ENGINE_ARCHIVE_QUERY_LOWER_H

#include "engine/archive/query/tree.h"

/* Appends the FROM, WHERE and GROUP BY that give a row for each unit that the query selects. */
bool query_lower_units(const query *self, const query_context *context, sql_draft *out, query_error *error);

#endif
