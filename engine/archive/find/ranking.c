/* The lanes whose hits are sessions. */
#include "engine/archive/find/hunt.h"

#include <stdlib.h>

/* The constant of reciprocal rank fusion, which keeps one source's first place from deciding alone. */
#define FUSION_OFFSET 60

double ranking_share(int32_t rank)
{
    return rank > 0 ? 1.0 / (FUSION_OFFSET + rank) : 0;
}

static hit_list newest_first(hunt *self)
{
    browse_ids admitted = hunt_admit(self, NULL);
    hit_list ranking = {0};
    sql_row *row = sql_query(self->db, "SELECT id FROM sessions ORDER BY sort_at DESC, id DESC");
    while (sql_next(row))
        if (hunt_ids_contain(admitted, sql_int(row, 0)))
            OA_APPEND(self->arena, &ranking, (hit){.session = sql_int(row, 0)});
    return ranking;
}

static query_seed seed_of(const hunt *self)
{
    if (self->query.near.text.ptr || self->query.near.session.ptr)
        return self->query.near;
    oa_buf text = {.arena = self->arena};
    for (size_t i = 0; i < self->phrases.count; i++)
        if (!self->phrases.items[i].negated)
            oa_buf_printf(&text, "%s%.*s", text.len > 0 ? " " : "", OA_STR_ARG(self->phrases.items[i].text));
    return (query_seed){.text = oa_buf_str(&text)};
}

/* Meaning has no NOT, so a negated word rules out each session that has it. */
static browse_ids ruled_out(hunt *self)
{
    oa_buf any = {.arena = self->arena};
    for (size_t i = 0; i < self->query.terms.count; i++) {
        const query_term *term = &self->query.terms.items[i];
        if (term->negated)
            oa_buf_printf(&any, "%s%s", any.len > 0 ? " OR " : "", query_term_match(term, self->arena).ptr);
    }
    return any.len > 0 ? words_find_sessions(self, oa_buf_str(&any), false) : (browse_ids){0};
}

static hit_list nearest_first(hunt *self, browse_ids admitted)
{
    browse_ids unwanted = ruled_out(self);
    nearness_list near = semantic_rank(self->request->semantic, self->db, seed_of(self), self->arena);
    hit_list ranking = {0};
    for (size_t i = 0; i < near.count && !self->is_capped; i++) {
        const nearness *next = &near.items[i];
        if (!hunt_ids_contain(admitted, next->session) || hunt_ids_contain(unwanted, next->session))
            continue;
        self->is_capped = ranking.count == SEMANTIC_NEAREST;
        if (!self->is_capped)
            OA_APPEND(self->arena, &ranking,
                      (hit){.session = next->session, .block = next->block, .score = next->distance});
    }
    return ranking;
}

/* Beside `near:`, words do not say what to be similar to, so a session must have them. */
static hit_list by_meaning(hunt *self)
{
    bool needs_words = self->expression.ptr && (self->query.near.text.ptr || self->query.near.session.ptr);
    browse_ids holders = needs_words ? words_find_sessions(self, self->expression, false) : (browse_ids){0};
    hit_list ranking = nearest_first(self, hunt_admit(self, needs_words ? &holders : NULL));
    self->hidden_children = 0;
    return ranking;
}

/* `fused` has a place for each of `sessions`. A session's block is that of the source that ranks it highest. */
static void fuse(hit *fused, browse_ids sessions, hunt_source source, hit_list ranking)
{
    for (size_t i = 0; i < ranking.count; i++) {
        const int64_t *found =
            bsearch(&ranking.items[i].session, sessions.items, sessions.count, sizeof(int64_t), hunt_compare_ids);
        hit *sum = &fused[found - sessions.items];
        int32_t rank = (int32_t)i + 1;
        bool is_highest = true;
        for (hunt_source earlier = 0; earlier < source; earlier++)
            is_highest &= sum->ranks[earlier] == 0 || rank < sum->ranks[earlier];
        sum->block = is_highest ? ranking.items[i].block : sum->block;
        sum->ranks[source] = rank;
        sum->score += ranking_share(rank);
    }
}

static int compare_fused(const void *a, const void *b)
{
    const hit *first = a;
    const hit *second = b;
    return first->score != second->score ? hit_compare(b, a) : hit_compare(a, b);
}

static hit_list fused_first(hunt *self)
{
    browse_ids admitted = hunt_admit(self, NULL);
    hit *fused = OA_NEW_ARRAY(self->arena, hit, admitted.count + 1);
    self->hidden_children = 0;
    if (self->expression.ptr) {
        browse_ids candidates = words_find_sessions(self, self->expression, false);
        browse_ids holders = hunt_admit(self, &candidates);
        fuse(fused, admitted, SOURCE_TEXT, words_rank_sessions(self, holders, false));
        fuse(fused, admitted, SOURCE_ACTION, words_rank_sessions(self, holders, true));
    }
    if (semantic_is_enabled(self->request->semantic))
        fuse(fused, admitted, SOURCE_VECTOR, nearest_first(self, admitted));

    hit_list ranking = {.items = fused};
    for (size_t i = 0; i < admitted.count; i++) {
        fused[i].session = admitted.items[i];
        if (fused[i].score > 0)
            fused[ranking.count++] = fused[i];
    }
    qsort(fused, ranking.count, sizeof(hit), compare_fused);
    return ranking;
}

hit_list ranking_of_sessions(hunt *self)
{
    hit_list ranking = self->lane == LANE_HYBRID     ? fused_first(self)
                       : self->lane == LANE_SEMANTIC ? by_meaning(self)
                                                     : newest_first(self);
    for (size_t i = 0; i < ranking.count; i++)
        ranking.items[i].is_capped = self->is_capped;
    return ranking;
}
