#include "engine/archive/query/reader.h"

#include <ctype.h>

/* With those that phones and word processors put in. */
static const char *const spaces[] = {" ", "\t", "\n", "\r", "\u00a0", "\u3000", "\ufeff", NULL};
static const char *const double_quotes[] = {"\"", "\u201c", "\u201d", NULL};
static const char *const single_quotes[] = {"'", NULL};

static oa_str rest_of(const query_reader *self)
{
    return oa_str_slice(self->text, self->at, self->text.len);
}

/* The byte so far ahead, or 0. */
static unsigned char peek(const query_reader *self, size_t ahead)
{
    return self->at + ahead < self->text.len ? (unsigned char)self->text.ptr[self->at + ahead] : 0;
}

/* The length of the one that comes next, or 0. */
static size_t length_among(const query_reader *self, const char *const *choices)
{
    for (; *choices; choices++)
        if (oa_str_starts_with(rest_of(self), *choices))
            return strlen(*choices);
    return 0;
}

size_t query_skip(query_reader *self)
{
    for (size_t length; (length = length_among(self, spaces)) > 0;)
        self->at += length;
    return self->at;
}

bool query_at_gap(const query_reader *self)
{
    return self->at == self->text.len || length_among(self, spaces) > 0;
}

bool query_at_end(query_reader *self)
{
    return query_skip(self) == self->text.len;
}

bool query_at_digit(query_reader *self)
{
    query_skip(self);
    return isdigit(peek(self, 0));
}

bool query_at_quote(query_reader *self)
{
    query_skip(self);
    return length_among(self, double_quotes) > 0;
}

bool query_take(query_reader *self, const char *symbol)
{
    query_reader ahead = *self;
    query_skip(&ahead);
    bool found = oa_str_starts_with(rest_of(&ahead), symbol);
    if (found)
        self->at = ahead.at + strlen(symbol);
    return found;
}

bool query_take_minus(query_reader *self)
{
    query_reader ahead = *self;
    if (!query_take(&ahead, "-") || query_at_gap(&ahead) || query_take(&ahead, "-"))
        return false;
    *self = ahead;
    return true;
}

oa_str query_take_name(query_reader *self)
{
    size_t start = query_skip(self);
    if (!isalpha(peek(self, 0)))
        return OA_STR("");
    while (isalnum(peek(self, 0)) || peek(self, 0) == '_' ||
           ((peek(self, 0) == '.' || peek(self, 0) == '-') && isalpha(peek(self, 1))))
        self->at++;
    return oa_str_slice(self->text, start, self->at);
}

bool query_take_keyword(query_reader *self, const char *keyword)
{
    query_reader ahead = *self;
    if (!oa_str_is_nocase(query_take_name(&ahead), keyword))
        return false;
    bool is_whole = query_at_gap(&ahead) || strchr("(~|,", peek(&ahead, 0));
    if (is_whole)
        *self = ahead;
    return is_whole;
}

oa_str query_take_word(query_reader *self)
{
    size_t start = query_skip(self);
    while (!query_at_gap(self))
        self->at++;
    return oa_str_slice(self->text, start, self->at);
}

oa_str query_take_bare(query_reader *self)
{
    size_t start = query_skip(self), open = 0;
    for (; !query_at_gap(self) && peek(self, 0) != '|'; self->at++) {
        if ((peek(self, 0) == ')' && open-- == 0) || (self->in_sequence && oa_str_starts_with(rest_of(self), "->")))
            break;
        open += peek(self, 0) == '(';
    }
    return oa_str_slice(self->text, start, self->at);
}

/* A backslash is itself, as in a Windows path, unless a quote or another follows. */
bool query_read_quoted(query_reader *self, oa_str *text)
{
    size_t start = query_skip(self);
    const char *const *quotes = peek(self, 0) == '\'' ? single_quotes : double_quotes;
    oa_buf value = {.arena = self->arena};
    for (self->at += length_among(self, quotes); length_among(self, quotes) == 0; self->at++) {
        if (self->at == self->text.len)
            return query_refuse(self, start, "this quote is never closed");
        query_reader after = *self;
        after.at++;
        if (peek(self, 0) == '\\' && (peek(&after, 0) == '\\' || length_among(&after, quotes) > 0))
            self->at++;
        oa_buf_putc(&value, self->text.ptr[self->at]);
    }
    self->at += length_among(self, quotes);
    *text = oa_buf_str(&value);
    return true;
}

bool query_read_symbol(query_reader *self, const char *symbol)
{
    return query_take(self, symbol) || query_expected(self, oa_str_format(self->arena, "`%s`", symbol).ptr);
}

bool query_read_term(query_reader *self, oa_str (*take_word)(query_reader *), query_term *term)
{
    if (!query_at_quote(self)) {
        *term = query_term_of(take_word(self));
        return query_count_value(self);
    }
    oa_str text;
    if (!query_read_quoted(self, &text))
        return false;
    *term = query_term_of(text);
    term->phrase = true;
    term->prefix = (!query_at_gap(self) && query_take(self, "*")) || term->prefix;
    return query_count_value(self);
}

bool query_has_letters(oa_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!isascii(text.ptr[i]) || isalnum((unsigned char)text.ptr[i]))
            return true;
    return false;
}

bool query_count_value(query_reader *self)
{
    return ++self->values <= QUERY_MAX_VALUES ||
           query_refuse(self, self->at, "a query may have at most %d words and values", QUERY_MAX_VALUES);
}

void query_add_column(const query_reader *self, size_t at)
{
    self->error->column = oa_utf8_count(oa_str_slice(self->text, 0, at)) + 1;
    oa_error_add_context(&self->error->cause, "column %zu", self->error->column);
}

void query_report_expected(query_reader *self, const char *what)
{
    size_t at = query_skip(self);
    oa_str found = query_take_word(self);
    if (found.len == 0)
        (void)query_refuse(self, at, "expected %s, but the query ends", what);
    else
        (void)query_refuse(self, at, "expected %s, but found `%.*s`", what, QUERY_QUOTED(found));
}
