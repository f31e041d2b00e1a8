/*
 * What the parser's files share. It reads characters, not tokens, since what ends a word depends on what came before.
 *
 * A take_ function skips spaces, and moves past what it finds or stays where it was. A read_ function reads what must
 * be there, or fails with a column.
 */
#ifndef ENGINE_ARCHIVE_QUERY_READER_H
#define ENGINE_ARCHIVE_QUERY_READER_H

#include "engine/archive/query/tree.h"

typedef struct query_reader {
    oa_str text;
    size_t at;
    oa_arena *arena;
    query_error *error;
    size_t depth;
    size_t values;    /* so far */
    bool in_units;    /* inside exists() or seq() */
    bool in_sequence; /* where an arrow ends a value */
} query_reader;

/* reader.c */

/* Skips spaces, and returns where the reader then is. */
size_t query_skip(query_reader *self);

/* Whether a space or the end comes next. */
bool query_at_gap(const query_reader *self);

bool query_at_end(query_reader *self);
bool query_at_digit(query_reader *self);
bool query_at_quote(query_reader *self);
bool query_take(query_reader *self, const char *symbol);

/* A hyphen that negates. The two of --force are part of the word. */
bool query_take_minus(query_reader *self);

/* A whole word, in any case, that is no field's name. */
bool query_take_keyword(query_reader *self, const char *keyword);

/* Letters, digits, and the _ . - between them. Empty if there is none. */
oa_str query_take_name(query_reader *self);

/* All up to the next space. */
oa_str query_take_word(query_reader *self);

/* All up to the next space, bar, or parenthesis that it did not open. */
oa_str query_take_bare(query_reader *self);

bool query_read_quoted(query_reader *self, oa_str *text);
bool query_read_symbol(query_reader *self, const char *symbol);

/* A word or a quoted phrase, with its star. `take_word` says what ends a word. */
bool query_read_term(query_reader *self, oa_str (*take_word)(query_reader *), query_term *term);

/* Whether the full-text index could have it. */
bool query_has_letters(oa_str text);

/* Counts one more value towards QUERY_MAX_VALUES. */
bool query_count_value(query_reader *self);

/* Puts the column of `at` in the error that is already filled, and is false. */
#define query_blame(self, at) (query_add_column((self), (at)), false)
void query_add_column(const query_reader *self, size_t at);

/* Fails with a syntax error at `at`. */
#define query_refuse(self, at, ...) \
    (query_error_set((self)->error, QUERY_FAULT_SYNTAX, (oa_str){0}, __VA_ARGS__), query_blame((self), (at)))

/* Fails where the reader is, saying what should have come and what came. */
#define query_expected(self, what) (query_report_expected((self), (what)), false)
void query_report_expected(query_reader *self, const char *what);

/* clause.c */

typedef struct query_clause {
    query_name name;
    query_op op;
    oa_str_list values; /* any of them; or, of a range, both ends */
    bool is_range;
    bool is_quoted;
    bool is_negated;
    bool is_unequal; /* negated by != */
} query_clause;

/* Whether a field's name and its colon or operator come next. */
bool query_at_clause(query_reader self, const query_source *source);
bool query_read_clause(query_reader *self, const query_source *source, query_clause *clause);

/* A field of the source, or with `session.` before it one of its session. */
bool query_read_name(query_reader *self, const query_source *source, query_name *name);

/* Checks a value and appends it to the clause, as the archive spells it. */
bool query_add_value(query_clause *clause, oa_str value, oa_arena *arena, query_error *error);

/* What `near` or `semantic` is to be near. */
query_seed query_seed_of(const query_clause *clause);

query_predicate query_predicate_of(const query_clause *clause, oa_arena *arena);

/* boolean.c */
bool query_read_predicate(query_reader *self, const query_source *source, query_predicate *out);

/* Whether what comes next can only be Boolean: a ~word, exists(), seq(), a group, or a bar and what it feeds. */
bool query_at_boolean(query_reader self);

/* match.c */

/* The words up to the next field, if there is an OR among them. */
bool query_take_alternatives(query_reader *self, query_term *out);

/* One word or phrase, or several that parentheses, NEAR() or + hold together. */
bool query_take_factor(query_reader *self, query_term *out);

/* compact.c */

/* How much an expression looked like a Boolean one. */
typedef enum query_likeness {
    QUERY_NOT_BOOLEAN,
    QUERY_MAYBE_BOOLEAN,
    QUERY_ONLY_BOOLEAN,
} query_likeness;

bool query_read_compact(query_reader *self, query *out, query_likeness *likeness);

/* stages.c */

/* What follows a source's name, to the end. `out->sessions` is the scope, if there is one. */
bool query_read_units(query_reader *self, const query_source *source, query *out);

extern const char *const query_stage_words[];

/* parse.c */

/* query_parse(), but it also takes `from REFERENCE`, which can be explained and not run. */
bool query_parse_any(oa_str text, oa_arena *arena, query *out, query_error *error);

/* filters.c */

/* An expression that is a JSON object of parameters. */
bool query_read_json(query_reader *self, query *out);

#endif
