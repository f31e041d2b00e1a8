/*
 * A surface: one table of facts that /observe/v1 can query. It describes itself in constants, and one compiler turns
 * every query into
 *
 *     SELECT dimensions, measures FROM from WHERE time AND filters GROUP BY dimensions ORDER BY ... LIMIT ?
 *
 * from the SQL fragments below and nothing else. A request's values are bound as arguments.
 *
 * A fact may have details, as a commit has files. A query that names a `detail` field reads `detail_from`, which has a
 * row for each detail, and takes each field's `detail_sql` where it has one, so that a fact still counts once.
 */
#ifndef ENGINE_OBSERVE_SURFACE_H
#define ENGINE_OBSERVE_SURFACE_H

#include "engine/journal/sql.h"

typedef enum surface_type {
    SURFACE_INTEGER,
    SURFACE_TEXT,
    SURFACE_BOOLEAN, /* 0 or 1 in SQL */
    SURFACE_TIME,    /* milliseconds since the Unix epoch in SQL, RFC 3339 in JSON */
} surface_type;

/* A measure, whose SQL is an aggregate, or a dimension. Either may be NULL in a row. */
typedef struct surface_field {
    const char *name;
    const char *description;
    const char *sql;
    const char *detail_sql; /* NULL for the same as `sql` */
    surface_type type;
    bool detail;
    bool external;   /* whoever wrote the source chose this text */
    bool skips_null; /* grouping by it leaves out the rows that have none */
} surface_field;

/* What a question's parameter does to the question's query. */
typedef enum surface_parameter_role {
    SURFACE_MATCH, /* keeps the rows in which one of `fields` equals it */
    SURFACE_SINCE,
    SURFACE_UNTIL,
    SURFACE_LIMIT,
} surface_parameter_role;

typedef struct surface_parameter {
    const char *name;
    const char *description;
    const char *fields[2];
    surface_parameter_role role;
    bool required;
    bool names_source; /* a value that is not among the view's `sources` is NOT_WATCHED */
} surface_parameter;

typedef struct surface_question {
    const char *name;
    const char *description;
    const char *query; /* JSON, as a request would hold it; parameters replace its range and limit, and add filters */
    const surface_parameter *parameters;
    size_t parameter_count;
} surface_question;

/* A surface as one query sees it. */
typedef struct surface_view {
    sql *db;              /* from sql_connect(), for this query alone, which makes it query-only and disconnects it */
    oa_opt_int synced_at; /* in milliseconds */
    oa_str_list sources;  /* the names of what it draws on; only a `names_source` parameter needs them */
    oa_str_list warnings; /* sentences on what the answer may lack; functions in the SQL may add to them */
} surface_view;

typedef struct surface {
    const char *name;
    const char *title;
    const char *description;
    int64_t schema_version;

    const char *from;
    const char *detail_from; /* NULL if no field is a detail */
    const char *time;        /* what time_range and bucket read, in milliseconds */

    const surface_field *measures;
    size_t measure_count;
    const surface_field *dimensions;
    size_t dimension_count;
    const surface_question *questions;
    size_t question_count;

    /*
     * Fills the zeroed view, on the query's thread. It may attach files, and register functions and virtual tables.
     * `view` and `arena` outlive the connection. OA_ERROR_UNAVAILABLE is NOT_SYNCED, and any other kind INTERNAL.
     * The caller disconnects `view->db` after a failure too.
     */
    bool (*open)(void *context, oa_arena *arena, surface_view *view, oa_error *error);
} surface;

typedef struct observe observe;

/* Adds a surface while the engine opens, before any query. `definition` and `context` outlive every query. */
void observe_register(observe *self, const surface *definition, void *context);

#endif
