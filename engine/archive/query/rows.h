/* The contract's row for a unit. A page is chosen by keys alone, so texts are read only for the rows that it shows. */
#ifndef ENGINE_ARCHIVE_QUERY_ROWS_H
#define ENGINE_ARCHIVE_QUERY_ROWS_H

#include "engine/archive/query/vocabulary.h"

typedef search_query_unit_envelope_items_item query_row;

typedef struct query_key {
    query_unit unit;
    int64_t session;
    oa_opt_int id;    /* of a message, block, action or assertion; a file's first action */
    oa_opt_int other; /* a file's last action, or a delegation's child */
    int64_t count;    /* of a file's actions */
} query_key;

/* False if there is no such unit, or the transaction has failed. Adds the length of the row's texts to `bytes`. */
bool query_read_row(sql *db, query_key key, oa_arena *arena, query_row *out, size_t *bytes);

#endif
