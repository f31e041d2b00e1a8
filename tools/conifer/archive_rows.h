/* A page of units or groups, as a table for people. */
#ifndef TOOLS_CONIFER_ARCHIVE_ROWS_H
#define TOOLS_CONIFER_ARCHIVE_ROWS_H

#include "search_types.h"

void archive_print_page(const search_query_units_reply *page, oa_arena *arena);

#endif
