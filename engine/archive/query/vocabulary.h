/* The words of the language: its sources and their fields, each with the SQL that it stands for. */
#ifndef ENGINE_ARCHIVE_QUERY_VOCABULARY_H
#define ENGINE_ARCHIVE_QUERY_VOCABULARY_H

#include "engine/archive/query/query.h"

/* The contract repeats this enum for each use, with the same values. */
typedef search_query_exists_predicate_ast_unit query_unit;
#define QUERY_UNIT(name) SEARCH_QUERY_EXISTS_PREDICATE_AST_UNIT_##name
#define QUERY_LAST_UNIT QUERY_UNIT(DELEGATION)

typedef search_query_field_predicate_ast_op query_op;
#define QUERY_OP(name) SEARCH_QUERY_FIELD_PREDICATE_AST_OP_##name

typedef enum query_match {
    QUERY_MATCH_NAME,      /* the whole value, in any case */
    QUERY_MATCH_TEXT,      /* any part, in any case */
    QUERY_MATCH_REFERENCE, /* the same, and the field's name may end in _ref or _refs */
    QUERY_MATCH_FOLDER,    /* the folder itself, or one beneath it */
    QUERY_MATCH_NUMBER,
    QUERY_MATCH_TIME,
    QUERY_MATCH_FLAG,
    QUERY_MATCH_SESSION, /* whatever names a session */
    QUERY_MATCH_WORDS,   /* through the full-text index */
    QUERY_MATCH_MEANING, /* through embeddings */
    QUERY_MATCH_LANE,    /* selects nothing, and says how to rank */
} query_match;

/* A table of fields ends with {0}. In their SQL, the row of `sessions` is always `s`. */
typedef struct query_field {
    const char *name;
    query_match match;
    const char *column;
    const char *among;        /* if the column is of other rows, any of which may match: "FROM ... WHERE ..." */
    const char *const *words; /* all that it can be, ending with NULL; NULL if that is open */
    const oa_type *names;     /* the same, where the contract has an enum of them */
    const char *in_use;       /* a query for the values that the archive has, as `value`; may be NULL */
    query_op op;              /* what its colon means, if not `=` */
    bool groups;
    const char *group_column; /* if groups are not named by `column` */
} query_field;

typedef struct query_source {
    query_unit unit; /* 0 for sessions */
    const char *singular;
    const char *plural;
    const query_field *fields;

    const char *from;     /* its tables */
    const char *where;    /* which of their rows are units */
    bool has_own_session; /* `from` joins `s`; otherwise `where` ties the rows to an `s` outside */
    const char *merge;    /* what the rows that make one unit have in common; NULL if each is one */
    const char *key;      /* three columns that, with the session, identify a unit: see query_key */
    const char *time;
    const char *has_words; /* a condition with one full-text argument; NULL if its text is not indexed */
} query_source;

extern const query_source query_sessions;

const query_source *query_source_of(query_unit unit);

/* By its singular or plural, in any case; NULL if there is none. Sessions are no unit, and are not found. */
const query_source *query_source_named(oa_str name);

oa_str_list query_source_names(bool plural, oa_arena *arena);

/* NULL if the source has none. */
const query_field *query_field_named(const query_source *source, oa_str name);

oa_str_list query_field_names(const query_source *source, oa_arena *arena);

/* An array that ends with NULL, or is NULL, as a list. */
oa_str_list query_words(const char *const *words, oa_arena *arena);

/* All that a field can be; empty if that is open. */
oa_str_list query_field_words(const query_field *field, oa_arena *arena);

/* "did you mean X?" if one of `known` is close to `word`, and otherwise a list of them. */
oa_str query_suggest(oa_str word, oa_str_list known, oa_arena *arena);

/* Closed sets that several sources share. */
extern const char *const query_origins[];
extern const char *const query_actions[];
extern const char *const query_message_types[];

#endif
