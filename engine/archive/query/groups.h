/* A pipeline's counts and metrics. */
#ifndef ENGINE_ARCHIVE_QUERY_GROUPS_H
#define ENGINE_ARCHIVE_QUERY_GROUPS_H

#include "engine/archive/query/tree.h"

/* Appends a statement, up to its LIMIT, that gives the groups in order. `units` is from query_lower_units(). */
void query_select_groups(const query_pipeline *pipeline, const sql_draft *units, sql_draft *out);

search_query_unit_aggregate_row_payload query_read_group(const query_pipeline *pipeline, sql_row *row, oa_arena *arena);

#endif
