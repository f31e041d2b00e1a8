/*
 * FTS5's operators among the words of a search. Each word is quoted on the way, so punctuation needs no escaping.
 *
 * any    = all {OR all}
 * all    = {[AND] [NOT | "-"] factor}
 * factor = "(" any ")" | NEAR "(" {term} ["," number] ")" | ["^"] term {"+" term}
 *
 * What does not fit this is left to compact.c, to take for words or to refuse.
 */
#include "engine/archive/archive.h"
#include "engine/archive/query/reader.h"

#define MAX_DISTANCE 1000000

static bool take_any(query_reader *self, query_term *out, size_t *alternatives);

oa_str query_term_match(const query_term *term, oa_arena *arena)
{
    return term->match.ptr ? term->match : archive_match_operand(term->text, term->prefix, arena);
}

/* FTS5's NOT needs something to its left. */
static query_term_list wanted_first(query_term_list terms, oa_arena *arena)
{
    query_term_list sorted = {0};
    for (int negated = 0; negated <= 1; negated++)
        for (size_t i = 0; i < terms.count; i++)
            if (terms.items[i].negated == negated)
                OA_APPEND(arena, &sorted, terms.items[i]);
    return sorted;
}

/* A space joins only phrases. It is used where it can be, since it passes over one that has no word in the index. */
oa_str query_terms_match(query_term_list terms, oa_arena *arena)
{
    oa_buf match = {.arena = arena};
    terms = wanted_first(terms, arena);
    for (size_t i = 0; i < terms.count; i++) {
        const query_term *term = &terms.items[i];
        if (i > 0)
            oa_buf_puts(&match, term->negated ? " NOT " : term->match.ptr || term[-1].match.ptr ? " AND " : " ");
        oa_buf_add(&match, query_term_match(term, arena));
    }
    return terms.count > 0 ? oa_buf_str(&match) : (oa_str){0};
}

query_term_list query_terms_phrases(query_term_list terms, oa_arena *arena)
{
    query_term_list phrases = {0};
    terms = wanted_first(terms, arena);
    for (size_t i = 0; i < terms.count; i++) {
        const query_term *term = &terms.items[i];
        for (size_t j = 0; j < (term->match.ptr ? term->phrases->count : 1); j++) {
            query_term phrase = term->match.ptr ? term->phrases->items[j] : *term;
            phrase.negated |= term->negated;
            OA_APPEND(arena, &phrases, phrase);
        }
    }
    return phrases;
}

/* Of all that was read since `start`. */
static query_term compound(const query_reader *self, size_t start, oa_str match, query_term_list parts)
{
    query_term_list phrases = query_terms_phrases(parts, self->arena);
    return (query_term){
        .text = oa_str_copy(self->arena, oa_str_trim(oa_str_slice(self->text, start, self->at))),
        .match = match,
        .phrases = oa_arena_copy(self->arena, &phrases, sizeof phrases),
    };
}

static bool take_capitals(query_reader *self, const char *keyword)
{
    query_reader ahead = *self;
    return query_take(&ahead, keyword) && query_take_keyword(self, keyword);
}

/* Whether the words end here, and a field or a Boolean condition follows. */
static bool at_condition(query_reader self)
{
    if (!query_take_keyword(&self, "and"))
        query_take_keyword(&self, "or");
    query_take_keyword(&self, "not");
    query_take_minus(&self);
    return query_at_clause(self, &query_sessions) || query_at_boolean(self);
}

/* (void*)p and a parenthesis that is never closed are parts of words. */
static bool at_group(query_reader self)
{
    if (!query_take(&self, "("))
        return false;
    for (size_t open = 1; open > 0;) {
        oa_str ignored;
        if (query_at_end(&self) || (query_at_quote(&self) && !query_read_quoted(&self, &ignored)))
            return false;
        if (query_take(&self, "("))
            open++;
        else if (query_take(&self, ")"))
            open--;
        else if (!query_at_end(&self) && !query_at_quote(&self))
            self.at++;
    }
    return query_at_gap(&self) || query_take(&self, ")");
}

static bool take_group(query_reader *self, query_term *out)
{
    size_t start = query_skip(self), alternatives;
    query_take(self, "(");
    if (++self->depth > QUERY_MAX_DEPTH || !take_any(self, out, &alternatives) || !query_take(self, ")"))
        return false;
    self->depth--;
    *out = compound(self, start, out->match, *out->phrases);
    return true;
}

static oa_str take_up_to_comma(query_reader *self)
{
    size_t start = query_skip(self);
    oa_str rest = query_take_bare(self), word = rest;
    oa_str_split(&rest, ',', &word);
    self->at = start + word.len;
    return word;
}

static bool take_near(query_reader *self, size_t start, query_term *out)
{
    query_term_list terms = {0};
    for (query_term term; query_read_term(self, take_up_to_comma, &term) && query_has_letters(term.text);)
        OA_APPEND(self->arena, &terms, term);
    int64_t distance = 10;
    if (query_take(self, ",") && !oa_str_to_int(query_take_bare(self), &distance))
        return false;
    if (terms.count == 0 || distance < 0 || distance > MAX_DISTANCE || !query_take(self, ")"))
        return false;
    oa_str match = oa_str_format(self->arena, "NEAR(%s, %d)", query_terms_match(terms, self->arena).ptr, (int)distance);
    *out = compound(self, start, match, terms);
    return true;
}

static bool take_term(query_reader *self, query_term *out)
{
    size_t start = query_skip(self);
    return query_read_term(self, self->depth > 0 ? query_take_bare : query_take_word, out) && self->at > start;
}

static bool take_plus_term(query_reader *self, query_term *out)
{
    query_reader ahead = *self;
    bool found = query_take(&ahead, "+") && query_at_gap(&ahead) && !at_condition(ahead) && !at_group(ahead) &&
                 take_term(&ahead, out) && query_has_letters(out->text);
    if (found)
        *self = ahead;
    return found;
}

static bool take_phrase(query_reader *self, query_term *out)
{
    size_t start = query_skip(self);
    query_reader ahead = *self;
    bool is_initial = query_take(&ahead, "^") && !query_at_gap(&ahead);
    if (is_initial)
        *self = ahead;
    if (!take_term(self, out))
        return false;
    for (query_term next; !out->prefix && take_plus_term(self, &next);)
        *out = (query_term){
            .text = oa_str_format(self->arena, "%.*s %.*s", OA_STR_ARG(out->text), OA_STR_ARG(next.text)),
            .phrase = true,
            .prefix = next.prefix,
        };
    if (is_initial && query_has_letters(out->text))
        *out = compound(self, start, oa_str_format(self->arena, "^%s", query_term_match(out, self->arena).ptr),
                        (query_term_list){.items = out, .count = 1});
    return true;
}

static bool take_factor(query_reader *self, query_term *out)
{
    size_t start = query_skip(self);
    if (query_take(self, "NEAR("))
        return take_near(self, start, out);
    return at_group(*self) ? take_group(self, out) : take_phrase(self, out);
}

static bool at_end_of_all(query_reader self)
{
    return query_at_end(&self) || at_condition(self) || take_capitals(&self, "OR") ||
           (self.depth > 0 && query_take(&self, ")"));
}

/* Beside an OR, a stray parenthesis leaves in doubt what the alternatives are. */
static bool has_stray_parenthesis(query_term term)
{
    int open = 0;
    for (size_t i = 0; i < term.text.len; i++)
        open += (term.text.ptr[i] == '(') - (term.text.ptr[i] == ')');
    return open != 0 && !term.phrase && !term.match.ptr;
}

static bool take_all(query_reader *self, query_term_list *terms)
{
    bool has_wanted = false;
    while (!at_end_of_all(*self)) {
        if (terms->count > 0)
            take_capitals(self, "AND");
        bool is_negated = take_capitals(self, "NOT");
        is_negated ^= query_take_minus(self);
        query_term term;
        if (at_end_of_all(*self) || take_capitals(self, "AND") || !take_factor(self, &term) ||
            has_stray_parenthesis(term))
            return false;
        if (!query_has_letters(term.text))
            continue;
        term.negated = is_negated;
        has_wanted |= !is_negated;
        OA_APPEND(self->arena, terms, term);
    }
    return has_wanted;
}

static bool take_any(query_reader *self, query_term *out, size_t *alternatives)
{
    size_t start = query_skip(self);
    oa_buf match = {.arena = self->arena};
    query_term_list parts = {0};
    do {
        query_term_list all = {0};
        if (!take_all(self, &all))
            return false;
        oa_buf_printf(&match, "%s%s", parts.count > 0 ? " OR " : "(", query_terms_match(all, self->arena).ptr);
        OA_APPEND(self->arena, &parts, compound(self, self->at, OA_STR(""), all));
    } while (take_capitals(self, "OR"));
    oa_buf_putc(&match, ')');
    *alternatives = parts.count;
    *out = compound(self, start, oa_buf_str(&match), parts);
    return true;
}

bool query_take_alternatives(query_reader *self, query_term *out)
{
    query_reader ahead = *self;
    size_t alternatives;
    bool found = take_any(&ahead, out, &alternatives) && alternatives > 1;
    if (found)
        *self = ahead;
    return found;
}

bool query_take_factor(query_reader *self, query_term *out)
{
    query_reader ahead = *self;
    bool found = take_factor(&ahead, out);
    if (found)
        *self = ahead;
    return found;
}
