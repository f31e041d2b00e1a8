/* The SQL function contains(text, part). LIKE folds the case of ASCII letters alone, and stops at a NUL. */
#include "engine/archive/internal.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

typedef struct finder {
    pcre2_code *code;
    pcre2_match_data *match;
} finder;

static void finder_free(void *data)
{
    finder *self = data;
    pcre2_match_data_free(self->match);
    pcre2_code_free(self->code);
    free(self);
}

static finder *finder_new(sqlite3_value *part)
{
    finder *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    int status;
    PCRE2_SIZE offset;
    PCRE2_SPTR text = sqlite3_value_text(part);
    self->code = pcre2_compile(text, (size_t)sqlite3_value_bytes(part),
                               PCRE2_LITERAL | PCRE2_CASELESS | PCRE2_MATCH_INVALID_UTF, &status, &offset, NULL);
    self->match = pcre2_match_data_create(1, NULL);
    if (!self->code || !self->match) {
        finder_free(self);
        return NULL;
    }
    pcre2_jit_compile(self->code, PCRE2_JIT_COMPLETE);
    return self;
}

static void contains(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    PCRE2_SPTR text = sqlite3_value_text(arguments[0]);
    if (!text)
        return;
    finder *kept = sqlite3_get_auxdata(context, 1);
    finder *self = kept ? kept : finder_new(arguments[1]);
    if (!self) {
        sqlite3_result_error(context, "contains() cannot look for this text", -1);
        return;
    }
    size_t length = (size_t)sqlite3_value_bytes(arguments[0]);
    sqlite3_result_int(context, pcre2_match(self->code, text, length, 0, 0, self->match, NULL) >= 0);
    if (!kept)
        sqlite3_set_auxdata(context, 1, self, finder_free);
}

void archive_add_contains(sql *db)
{
    if (!sql_failed(db) && sqlite3_create_function(db->handle, "contains", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                                   contains, NULL, NULL) != SQLITE_OK)
        sql_fail(db, OA_ERROR_INTERNAL, "%s: %s", db->path, sqlite3_errmsg(db->handle));
}
