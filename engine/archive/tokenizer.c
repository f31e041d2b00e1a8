/*
 * The words of the index: those of SQLite's unicode61, which folds case and accents, except that each character of a
 * script without spaces is a word. A query is cut in the same way, so a run of them is a phrase, found wherever it is.
 */
#include "engine/archive/internal.h"

#include <stdlib.h>

typedef int (*token_sink)(void *context, int flags, const char *token, int length, int start, int end);

typedef struct tokenizer {
    fts5_tokenizer methods;
    Fts5Tokenizer *unicode;
} tokenizer;

/* A text, of which unicode61 is given one stretch at a time. */
typedef struct cutting {
    const tokenizer *tokenizer;
    const char *text;
    int flags;
    token_sink sink;
    void *context;
    int stretch_start;
} cutting;

/* Without their punctuation, which separates words as any other does. */
static const struct {
    uint32_t first;
    uint32_t last;
} unspaced_scripts[] = {
    {0x0E01, 0x0EFF},   /* Thai, Lao */
    {0x1000, 0x109F},   /* Myanmar */
    {0x1780, 0x17D3},   /* Khmer */
    {0x3005, 0x3007},   /* ideographic repeat, closing and zero */
    {0x3041, 0x30FA},   /* hiragana, katakana */
    {0x30FC, 0x31FF},   /* the long vowel, bopomofo, Hangul letters */
    {0x3400, 0x9FFF},   /* Han */
    {0xAC00, 0xD7A3},   /* Hangul, whose particles join the word before */
    {0xF900, 0xFAFF},   /* Han, for compatibility */
    {0xFF66, 0xFF9F},   /* half-width katakana */
    {0x20000, 0x323AF}, /* Han, extended */
};

/* The bytes of the character that `text` starts with, if it is a word by itself. Otherwise 0. */
static int unspaced_length(oa_str text)
{
    size_t length = oa_utf8_char_length(text);
    if (length < 3)
        return 0;
    uint32_t point = (unsigned char)text.ptr[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++)
        point = point << 6 | ((unsigned char)text.ptr[i] & 0x3F);
    for (size_t i = 0; i < OA_COUNT(unspaced_scripts); i++)
        if (point >= unspaced_scripts[i].first && point <= unspaced_scripts[i].last)
            return (int)length;
    return 0;
}

static int pass_on(void *context, int flags, const char *token, int length, int start, int end)
{
    const cutting *cut = context;
    return cut->sink(cut->context, flags, token, length, cut->stretch_start + start, cut->stretch_start + end);
}

static int cut_stretch(cutting *cut, int end)
{
    if (end == cut->stretch_start)
        return SQLITE_OK;
    return cut->tokenizer->methods.xTokenize(cut->tokenizer->unicode, cut, cut->flags, cut->text + cut->stretch_start,
                                             end - cut->stretch_start, pass_on);
}

static int tokenize(Fts5Tokenizer *self, void *context, int flags, const char *text, int size, token_sink sink)
{
    cutting cut = {.tokenizer = (tokenizer *)self, .text = text, .flags = flags, .sink = sink, .context = context};
    for (int at = 0; at < size; at++) {
        int length = (unsigned char)text[at] < 0xE0 ? 0 : unspaced_length((oa_str){text + at, (size_t)(size - at)});
        if (length == 0)
            continue;
        int status = cut_stretch(&cut, at);
        if (status == SQLITE_OK)
            status = sink(context, 0, text + at, length, at, at + length);
        if (status != SQLITE_OK)
            return status;
        cut.stretch_start = at + length;
    }
    return cut_stretch(&cut, size);
}

static void destroy(Fts5Tokenizer *handle)
{
    tokenizer *self = (tokenizer *)handle;
    if (self->unicode)
        self->methods.xDelete(self->unicode);
    free(self);
}

static int create(void *context, const char **arguments, int count, Fts5Tokenizer **out)
{
    (void)arguments;
    (void)count;
    fts5_api *api = context;
    tokenizer *self = calloc(1, sizeof *self);
    if (!self)
        return SQLITE_NOMEM;
    void *unicode_context;
    const char *options[] = {"remove_diacritics", "2"};
    int status = api->xFindTokenizer(api, "unicode61", &unicode_context, &self->methods);
    if (status == SQLITE_OK)
        status = self->methods.xCreate(unicode_context, options, OA_COUNT(options), &self->unicode);
    if (status == SQLITE_OK)
        *out = (Fts5Tokenizer *)self;
    else
        destroy((Fts5Tokenizer *)self);
    return status;
}

static fts5_api *find_api(sqlite3 *handle)
{
    fts5_api *api = NULL;
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(handle, "SELECT fts5(?)", -1, &statement, NULL) != SQLITE_OK)
        return NULL;
    sqlite3_bind_pointer(statement, 1, (void *)&api, "fts5_api_ptr", NULL);
    sqlite3_step(statement);
    sqlite3_finalize(statement);
    return api;
}

void archive_add_tokenizer(sql *db)
{
    if (sql_failed(db))
        return;
    fts5_api *api = find_api(db->handle);
    fts5_tokenizer methods = {.xCreate = create, .xDelete = destroy, .xTokenize = tokenize};
    if (!api || api->xCreateTokenizer(api, "conifer", api, &methods, NULL) != SQLITE_OK ||
        archive_add_match_visitor(api) != SQLITE_OK)
        sql_fail(db, OA_ERROR_UNAVAILABLE, "%s needs SQLite's FTS5: %s", db->path, sqlite3_errmsg(db->handle));
}

oa_str archive_match_operand(oa_str text, bool is_prefix, oa_arena *arena)
{
    oa_buf operand = {.arena = arena};
    oa_buf_putc(&operand, '"');
    /* Neither is part of a word, and either would end the string. */
    for (size_t i = 0; i < text.len; i++)
        oa_buf_add_bytes(&operand, text.ptr[i] == '"' || text.ptr[i] == '\0' ? " " : &text.ptr[i], 1);
    oa_buf_puts(&operand, is_prefix ? "\"*" : "\"");
    return oa_buf_str(&operand);
}
