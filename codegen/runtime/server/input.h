/* A request as plain data, and its binding to an operation's arguments. No socket is involved. */
#ifndef OA_INPUT_H
#define OA_INPUT_H

#include "oa/router.h"

typedef struct oa_pair {
    oa_str name;
    oa_str value;
} oa_pair;

typedef struct oa_pair_list {
    OA_LIST_OF(oa_pair);
} oa_pair_list;

typedef struct oa_input {
    oa_arena *arena;
    oa_path_value_list path_values;
    oa_pair_list query; /* decoded */
    oa_pair_list headers;
    oa_str body;
    size_t max_values;   /* of a JSON body; 0 for any number */
    const oa_json *json; /* set by binding a JSON body */
} oa_input;

oa_pair_list oa_query_parse(oa_str query, oa_arena *arena);

/* Makes the query values with this name one, with commas between them. */
void oa_input_join_query(oa_input *input, const char *name);

/* Each gives the first value with this name, or the absent string. */
oa_str oa_input_path_value(const oa_input *input, oa_str name);
oa_str oa_input_query(const oa_input *input, oa_str name);
oa_str oa_input_header(const oa_input *input, const char *name);
oa_str oa_input_cookie(const oa_input *input, oa_str name);

/* Whether a comma-separated header such as Connection has this word. */
bool oa_header_has(oa_str header, const char *word);

/* Whether the headers announce a body that the operation can read. The error is that of a 415. */
bool oa_input_check_media(const oa_input *input, const oa_operation *operation, oa_error *error);

/* Whether the body is announced as one of the operation's other media types. */
bool oa_input_is_other_media(const oa_input *input, const oa_operation *operation);

/* A new arguments struct, or NULL with every violation. Without `bind_body`, a body is only parsed. */
void *oa_input_bind(oa_input *input, const oa_operation *operation, bool bind_body, oa_error *error);

/* The first half of oa_input_bind(). */
void oa_bind_parameters(const oa_input *input, const oa_operation *operation, oa_decoder *decoder, void *args);

/* Records a violation at the decoder's root. */
void oa_bind_refuse(oa_decoder *decoder, oa_str message);

#endif
