/* One query on its way from JSON to rows, as the files of this folder see it. */
#ifndef ENGINE_OBSERVE_INQUIRY_H
#define ENGINE_OBSERVE_INQUIRY_H

#include "engine/observe/observe.h"

typedef struct inquiry {
    const observe_request *request;
    oa_arena *arena;
    const surface *surface;
    void *surface_context;
    int64_t now;
    int64_t deadline; /* on the steady clock */
    host_observe_envelope envelope;

    observe_query query;
    oa_str_list sources; /* that a question names */

    /* Set by inquiry_compile(). */
    struct {
        OA_LIST_OF(surface_field);
    } columns;          /* the bucket, the dimensions and the measures */
    size_t group_count; /* the columns that are not measures */
    bool detailed;      /* it reads the surface's `detail_from` */
    int64_t limit;
    oa_buf sql;
    struct {
        OA_LIST_OF(sql_value);
    } arguments;
} inquiry;

/* Each function that returns false or NULL has set `envelope.error`. */

/* fault.c */

OA_PRINTF(3, 4) void inquiry_set_error(inquiry *self, observe_code code, const char *format, ...);
#define inquiry_fail(...) (inquiry_set_error(__VA_ARGS__), false)

/* There is no `what` of this name. Suggests the nearest of `known`, or else them all. */
bool inquiry_fail_unknown(inquiry *self, observe_code code, const char *what, oa_str name, oa_str_list known);

/* describe.c */

oa_str_list surface_field_names(const surface_field *fields, size_t count, oa_arena *arena);
oa_str_list surface_question_names(const surface *described, oa_arena *arena);
oa_str_list surface_parameter_names(const surface_question *question, oa_arena *arena);
observe_catalog_entry surface_catalog_entry(const surface *described, oa_arena *arena);
observe_document surface_document(const surface *described, oa_arena *arena);

/* question.c */

/* Sets `query` from a verified question. */
bool inquiry_pose(inquiry *self, oa_str name, const oa_json *params);

/* compile.c */

bool inquiry_read(inquiry *self, const oa_json *query);
bool inquiry_compile(inquiry *self);
const surface_field *inquiry_find_dimension(inquiry *self, oa_str name);
const char *inquiry_sql_of(const inquiry *self, const surface_field *field);

/* Writes a placeholder: the only way in which a request's value reaches the database. */
void inquiry_bind(inquiry *self, sql_value value);

/* filter.c */

/* Checks a filter's form, size and fields, and notes whether it reads details. */
bool filter_check(inquiry *self, const observe_filter *filter);
bool filter_write(inquiry *self, const observe_filter *filter);

/* range.c */

/* A time in any of its spellings, in milliseconds. `what` names it in an error. */
bool range_read_time(inquiry *self, const char *what, const oa_json *value, int64_t *time);

/* Writes the conditions of the query's time range, each after an AND. */
bool range_write(inquiry *self);
surface_field range_bucket_column(const inquiry *self);

/* execute.c */

bool inquiry_execute(inquiry *self);

#endif
