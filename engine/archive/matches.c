#include "engine/archive/matches.h"

#include "engine/archive/internal.h"

#include <math.h>

/* The constants of FTS5's bm25(). */
#define SATURATION 1.2
#define LENGTH_SHARE 0.75
#define LEAST_WEIGHT 1e-6

#define SNIPPET_WORDS 12
#define SNIPPET_LEAD 3
#define SNIPPET_PIECE_BYTES 120

struct match {
    const Fts5ExtensionApi *index;
    Fts5Context *row;
    int status; /* SQLite's first failure */
};

typedef struct walk {
    match_visitor *visit;
    void *context;
} walk;

static bool check(match *found, int status)
{
    if (found->status == SQLITE_OK)
        found->status = status;
    return found->status == SQLITE_OK;
}

static void visit_row(const Fts5ExtensionApi *index, Fts5Context *row, sqlite3_context *call, int count,
                      sqlite3_value **arguments)
{
    const walk *under_way = count == 1 ? sqlite3_value_pointer(arguments[0], SQL_POINTER_TYPE) : NULL;
    match found = {.index = index, .row = row, .status = under_way ? SQLITE_OK : SQLITE_MISUSE};
    if (under_way)
        under_way->visit(under_way->context, &found, index->xRowid(row));
    if (found.status != SQLITE_OK)
        sqlite3_result_error_code(call, found.status);
}

int archive_add_match_visitor(fts5_api *api)
{
    return api->xCreateFunction(api, "visit_match", NULL, visit_row, NULL);
}

/* The function gives NULL, so the statement has no rows and runs in one step. */
void matches_visit(sql *db, oa_str expression, int64_t first, int64_t last, match_visitor *visit, void *context)
{
    sql_first(db,
              "SELECT 1 FROM blocks_fts WHERE blocks_fts MATCH ? AND rowid >= ? AND rowid <= ?"
              " AND visit_match(blocks_fts, ?)",
              expression, first, last, sql_pointer(&(walk){visit, context}));
}

static int count_row(const Fts5ExtensionApi *index, Fts5Context *row, void *count)
{
    (void)index;
    (void)row;
    *(double *)count += 1;
    return SQLITE_OK;
}

match_statistics match_measure(match *found, oa_arena *arena)
{
    sqlite3_int64 blocks = 1;
    sqlite3_int64 words = 1;
    check(found, found->index->xRowCount(found->row, &blocks));
    check(found, found->index->xColumnTotalSize(found->row, -1, &words));
    match_statistics statistics = {.mean_length = fmax((double)words / (double)blocks, LEAST_WEIGHT)};
    for (int phrase = 0; phrase < found->index->xPhraseCount(found->row); phrase++) {
        double holders = 0;
        check(found, found->index->xQueryPhrase(found->row, phrase, &holders, count_row));
        double weight = log(((double)blocks - holders + 0.5) / (holders + 0.5));
        OA_APPEND(arena, &statistics.weights, weight > 0 ? weight : LEAST_WEIGHT);
    }
    return statistics;
}

/* Also raises `*least_length` to what the phrase's last place shows the block to hold. */
static int frequency_of(match *found, int phrase, int *least_length)
{
    Fts5PhraseIter places;
    int column = -1;
    int offset = 0;
    int frequency = 0;
    check(found, found->index->xPhraseFirst(found->row, phrase, &places, &column, &offset));
    for (; column >= 0; found->index->xPhraseNext(found->row, &places, &column, &offset)) {
        frequency++;
        *least_length = offset >= *least_length ? offset + 1 : *least_length;
    }
    return frequency;
}

bool match_has_phrase(match *found, int phrase)
{
    return phrase < found->index->xPhraseCount(found->row) && frequency_of(found, phrase, &(int){0}) > 0;
}

/* Scores with the block's `length`, or with less than it, which can only flatter the block. */
static double score_with(match *found, const match_statistics *statistics, int length)
{
    double score = 0;
    int phrases = found->index->xPhraseCount(found->row);
    for (int phrase = 0; phrase < phrases && (size_t)phrase < statistics->weights.count; phrase++) {
        double frequency = frequency_of(found, phrase, &length);
        double damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * length / statistics->mean_length);
        score -= statistics->weights.items[phrase] * (frequency * (SATURATION + 1) / (frequency + damping));
    }
    return score;
}

/* Looking up the length costs more than all the rest, and most blocks lose without it. */
double match_score(match *found, const match_statistics *statistics, double bar)
{
    double at_best = score_with(found, statistics, 0);
    int length = 0;
    if (at_best > bar || !check(found, found->index->xColumnSize(found->row, -1, &length)))
        return at_best;
    return score_with(found, statistics, length);
}

/* Where a phrase occurs, in words. */
typedef struct span {
    int phrase;
    int start;
    int end;
} span;

typedef struct excerpt {
    oa_buf out;
    oa_str text;
    OA_LIST_OF(span); /* by their starts */
    size_t next;      /* the first span that has not been opened */
    int first_word;
    int end_word;
    int word;
    int open_until; /* the end of the bracket that is open, or 0 */
    size_t copied;  /* bytes of the text */
} excerpt;

static void read_spans(match *found, excerpt *self)
{
    int count = 0;
    check(found, found->index->xInstCount(found->row, &count));
    for (int i = 0, column; i < count; i++) {
        span *place = OA_PUSH(self->out.arena, self);
        check(found, found->index->xInst(found->row, i, &place->phrase, &column, &place->start));
        place->end = place->start + found->index->xPhraseSize(found->row, place->phrase);
    }
}

static void choose_words(excerpt *self)
{
    int most = 0;
    for (size_t i = 0; i < self->count; i++) {
        uint64_t phrases = 0;
        int start = self->items[i].start;
        int end = self->items[i].end;
        for (size_t j = i; j < self->count && self->items[j].start < start + SNIPPET_WORDS; j++) {
            uint64_t phrase = UINT64_C(1) << (self->items[j].phrase % 64);
            end = !(phrases & phrase) && self->items[j].end > end ? self->items[j].end : end;
            phrases |= phrase;
        }
        if (__builtin_popcountll(phrases) <= most)
            continue;
        most = __builtin_popcountll(phrases);
        int spare = end - start < SNIPPET_WORDS ? SNIPPET_WORDS - (end - start) : 0;
        int lead = spare < SNIPPET_LEAD ? spare : SNIPPET_LEAD;
        self->first_word = start > lead ? start - lead : 0;
        self->end_word = self->first_word + (end - start) + spare;
    }
}

/* One word, or what lies between two, may be a megabyte. */
static void copy_up_to(excerpt *self, size_t end)
{
    oa_str piece = oa_str_slice(self->text, self->copied, end);
    oa_buf_add(&self->out, oa_utf8_truncate(piece, SNIPPET_PIECE_BYTES));
    if (piece.len > SNIPPET_PIECE_BYTES)
        oa_buf_puts(&self->out, "...");
    self->copied = end;
}

static void open_spans(excerpt *self, int word)
{
    for (; self->next < self->count && self->items[self->next].start <= word; self->next++) {
        int end = self->items[self->next].end;
        if (end > word && !self->open_until)
            oa_buf_putc(&self->out, '[');
        if (end > word && end > self->open_until)
            self->open_until = end;
    }
}

static int add_word(void *context, int flags, const char *token, int length, int start, int end)
{
    (void)flags;
    (void)token;
    (void)length;
    excerpt *self = context;
    int word = self->word++;
    if (word < self->first_word)
        return SQLITE_OK;
    if (word == self->end_word) {
        oa_buf_puts(&self->out, self->open_until ? "]..." : "...");
        return SQLITE_DONE;
    }
    if (word == self->first_word && word > 0) {
        oa_buf_puts(&self->out, "...");
        self->copied = (size_t)start;
    }
    copy_up_to(self, (size_t)start);
    open_spans(self, word);
    copy_up_to(self, (size_t)end);
    if (self->open_until == word + 1) {
        oa_buf_putc(&self->out, ']');
        self->open_until = 0;
    }
    return SQLITE_OK;
}

oa_str match_snippet(match *found, oa_arena *arena)
{
    excerpt self = {.out = {.arena = arena}, .end_word = SNIPPET_WORDS};
    const char *text = NULL;
    int size = 0;
    read_spans(found, &self);
    choose_words(&self);
    if (check(found, found->index->xColumnText(found->row, 0, &text, &size)) && text) {
        self.text = (oa_str){text, (size_t)size};
        int status = found->index->xTokenize(found->row, text, size, &self, add_word);
        check(found, status == SQLITE_DONE ? SQLITE_OK : status);
    }
    if (self.word <= self.end_word)
        copy_up_to(&self, self.text.len);
    return oa_buf_str(&self.out);
}
