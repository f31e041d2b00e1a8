/* The lanes that go by words. */
#include "engine/archive/find/hunt.h"
#include "engine/archive/matches.h"

#include <math.h>
#include <stdlib.h>

/* One walk over the matches. */
typedef struct tally {
    hunt *hunt;
    bool tools_only;
    browse_ids sessions;
    size_t at; /* in `sessions`, which the walk meets in order */
    match_statistics statistics;
    hit_list hits;
    size_t wanted;
} tally;

int hit_compare(const void *a, const void *b)
{
    const hit *first = a;
    const hit *second = b;
    if (first->score != second->score)
        return first->score < second->score ? -1 : 1;
    return first->session != second->session ? hunt_compare_ids(&first->session, &second->session)
                                             : hunt_compare_ids(&first->block, &second->block);
}

static void sort(hit_list hits)
{
    if (hits.count > 1)
        qsort(hits.items, hits.count, sizeof(hit), hit_compare);
}

static bool is_in_lane(const tally *self, int64_t block)
{
    return !self->tools_only ||
           sql_number(self->hunt->db, "SELECT type IN ('tool_use', 'tool_result') FROM blocks WHERE id = ?", block);
}

static void note_session(void *context, match *found, int64_t block)
{
    (void)found;
    tally *self = context;
    browse_ids *seen = &self->sessions;
    bool is_new = seen->count == 0 || seen->items[seen->count - 1] != ARCHIVE_SESSION_OF(block);
    if (is_new && is_in_lane(self, block))
        OA_APPEND(self->hunt->arena, seen, ARCHIVE_SESSION_OF(block));
}

browse_ids words_find_sessions(hunt *self, oa_str expression, bool tools_only)
{
    tally walk = {.hunt = self, .tools_only = tools_only};
    matches_visit(self->db, expression, 0, INT64_MAX, note_session, &walk);
    return walk.sessions;
}

/* False if the block's session is not wanted. */
static bool score(tally *self, match *found, int64_t block, double bar, hit *scored)
{
    while (self->at < self->sessions.count && self->sessions.items[self->at] < ARCHIVE_SESSION_OF(block))
        self->at++;
    if (self->at == self->sessions.count || self->sessions.items[self->at] != ARCHIVE_SESSION_OF(block))
        return false;
    if (self->statistics.weights.count == 0)
        self->statistics = match_measure(found, self->hunt->arena);
    *scored = (hit){
        .session = ARCHIVE_SESSION_OF(block), .block = block, .score = match_score(found, &self->statistics, bar)};
    return true;
}

static void walk_sessions(tally *self, match_visitor *visit)
{
    browse_ids sessions = self->sessions;
    if (sessions.count > 0)
        matches_visit(self->hunt->db, self->hunt->expression, ARCHIVE_FIRST_ID(sessions.items[0]),
                      ARCHIVE_LAST_ID(sessions.items[sessions.count - 1]), visit, self);
    sort(self->hits);
}

static bool was_shown(const browse_cursor *from, const hit *scored)
{
    hit last = {
        .session = ARCHIVE_SESSION_OF(from->block.value), .block = from->block.value, .score = from->score.value};
    return from->block.set && hit_compare(scored, &last) <= 0;
}

/* Whenever twice as many as are wanted have gathered, the worse half goes. The worst of the rest is then the bar. */
static void keep_best_blocks(void *context, match *found, int64_t block)
{
    tally *self = context;
    double bar = self->hits.count > self->wanted ? self->hits.items[self->wanted - 1].score : INFINITY;
    hit scored;
    if (!score(self, found, block, bar, &scored) || scored.score >= bar || was_shown(&self->hunt->from, &scored) ||
        !is_in_lane(self, block))
        return;
    OA_APPEND(self->hunt->arena, &self->hits, scored);
    bool is_first_cut = isinf(bar) && self->hits.count > self->wanted;
    if (is_first_cut || self->hits.count > 2 * self->wanted) {
        sort(self->hits);
        self->hits.count = self->wanted + 1;
    }
}

void words_rank_blocks(hunt *self)
{
    bool tools_only = self->lane == LANE_ACTIONS;
    browse_ids candidates = words_find_sessions(self, self->expression, tools_only);
    size_t skipped = self->from.block.set ? 0 : (size_t)(self->from.rank < INT32_MAX ? self->from.rank : INT32_MAX);
    size_t shown = skipped + (size_t)hunt_limit(self);
    tally walk = {
        .hunt = self,
        .tools_only = tools_only,
        .sessions = hunt_admit(self, &candidates),
        .statistics = {self->from.mean_length.value, self->from.weights},
        .wanted = shown,
    };
    walk_sessions(&walk, keep_best_blocks);

    self->total = (int64_t)walk.sessions.count;
    self->has_more = walk.hits.count > shown;
    for (size_t i = skipped; i < walk.hits.count && i < shown; i++)
        OA_APPEND(self->arena, &self->page, walk.hits.items[i]);
    if (!self->has_more)
        return;
    self->next.block = oa_some_int(walk.hits.items[shown - 1].block);
    self->next.score = oa_some_number(walk.hits.items[shown - 1].score);
    self->next.mean_length = oa_some_number(walk.statistics.mean_length);
    self->next.weights = walk.statistics.weights;
}

static void keep_best_of_session(void *context, match *found, int64_t block)
{
    tally *self = context;
    hit *best = self->hits.count > 0 ? &self->hits.items[self->hits.count - 1] : NULL;
    if (best && best->session != ARCHIVE_SESSION_OF(block))
        best = NULL;
    double bar = best ? best->score : INFINITY;
    hit scored;
    if (score(self, found, block, bar, &scored) && scored.score < bar && is_in_lane(self, block))
        *(best ? best : OA_PUSH(self->hunt->arena, &self->hits)) = scored;
}

hit_list words_rank_sessions(hunt *self, browse_ids sessions, bool tools_only)
{
    tally walk = {.hunt = self, .tools_only = tools_only, .sessions = sessions};
    walk_sessions(&walk, keep_best_of_session);
    return walk.hits;
}

typedef struct clipping {
    hunt *hunt;
    browse_ids blocks;
    words_excerpt *excerpts;
} clipping;

static words_excerpt excerpt_of(const hunt *self, match *found)
{
    words_excerpt excerpt = {.snippet = match_snippet(found, self->arena)};
    for (size_t i = 0; i < self->phrases.count; i++)
        if (!self->phrases.items[i].negated && match_has_phrase(found, (int)i))
            OA_APPEND(self->arena, &excerpt.terms, self->phrases.items[i].text);
    return excerpt;
}

static void clip(void *context, match *found, int64_t block)
{
    const clipping *self = context;
    if (!hunt_ids_contain(self->blocks, block))
        return;
    for (size_t i = 0; i < self->hunt->page.count; i++)
        if (self->hunt->page.items[i].block == block)
            self->excerpts[i] = excerpt_of(self->hunt, found);
}

/* One walk, not a look-up for each hit: FTS5 would gather a prefix's words anew for every one. */
words_excerpt *words_excerpts(hunt *self)
{
    clipping walk = {.hunt = self, .excerpts = OA_NEW_ARRAY(self->arena, words_excerpt, self->page.count + 1)};
    for (size_t i = 0; i < self->page.count; i++)
        OA_APPEND(self->arena, &walk.blocks, self->page.items[i].block);
    if (self->expression.ptr && walk.blocks.count > 0) {
        qsort(walk.blocks.items, walk.blocks.count, sizeof(int64_t), hunt_compare_ids);
        matches_visit(self->db, self->expression, walk.blocks.items[0], walk.blocks.items[walk.blocks.count - 1], clip,
                      &walk);
    }
    return walk.excerpts;
}
