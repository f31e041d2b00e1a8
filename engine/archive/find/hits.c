/* A page's hits, each with its evidence. */
#include "engine/archive/find/hunt.h"
#include "engine/archive/read/session.h"

#define OPENING_BYTES 160

static const char *const source_names[SOURCE_COUNT] = {
    [SOURCE_TEXT] = "text", [SOURCE_ACTION] = "action", [SOURCE_VECTOR] = "vector"};

static void add_component(search_session_search_match_payload *evidence, oa_str name, double value, oa_arena *arena)
{
    OA_APPEND(arena, &evidence->score_components->extra, (search_number_entry){.key = name, .value = value});
}

static void explain_fusion(const hit *found, search_session_search_match_payload *evidence, oa_arena *arena)
{
    for (hunt_source source = 0; source < SOURCE_COUNT; source++) {
        int32_t rank = found->ranks[source];
        if (rank == 0)
            continue;
        add_component(evidence, oa_str_format(arena, "%s_rank", source_names[source]), rank, arena);
        add_component(evidence, oa_str_format(arena, "%s_rrf", source_names[source]), ranking_share(rank), arena);
        if (!evidence->lane_rank.set || rank < evidence->lane_rank.value) {
            evidence->lane_rank = oa_some_int(rank);
            evidence->lane_contribution = oa_some_number(ranking_share(rank));
        }
    }
}

static void explain_score(const hunt *self, const hit *found, search_session_search_match_payload *evidence)
{
    evidence->score_components = OA_NEW(self->arena, search_session_search_match_payload_score_components);
    if (self->lane == LANE_AUTO || self->lane == LANE_ACTIONS) {
        evidence->score_is_null = evidence->score_kind_is_null = true;
        return;
    }
    evidence->score = evidence->raw_score = oa_some_number(found->score);
    if (self->lane == LANE_HYBRID) {
        evidence->score_kind = OA_STR("rrf");
        explain_fusion(found, evidence, self->arena);
        return;
    }
    bool is_bm25 = self->lane == LANE_DIALOGUE;
    evidence->score_kind = is_bm25 ? OA_STR("bm25") : OA_STR("vector_distance");
    evidence->lane_rank = oa_some_int(evidence->rank);
    add_component(evidence, is_bm25 ? OA_STR("bm25_raw") : evidence->score_kind, found->score, self->arena);
}

static oa_str opening_of(hunt *self, int64_t block)
{
    sql_row *row = sql_first(self->db, "SELECT substr(text, 1, ?) FROM blocks WHERE id = ?", OPENING_BYTES + 1, block);
    oa_str text = row ? sql_text(row, 0, self->arena) : OA_STR("");
    return oa_str_format(self->arena, "%.*s%s", OA_STR_ARG(oa_utf8_truncate(text, OPENING_BYTES)),
                         text.len > OPENING_BYTES ? "..." : "");
}

static void point_at_block(hunt *self, int64_t block, oa_str session, search_session_search_match_payload *evidence)
{
    sql_row *row = sql_first(self->db,
                             "SELECT ? || m.suffix, b.position, b.type IN ('tool_use', 'tool_result')"
                             " FROM blocks b JOIN messages m ON m.id = b.message WHERE b.id = ?",
                             session, block);
    evidence->message_id = row ? sql_text(row, 0, self->arena) : (oa_str){0};
    evidence->match_surface = !row ? OA_STR("session") : sql_int(row, 2) ? OA_STR("action") : OA_STR("message");
    evidence->target_ref = names_target_ref(session, evidence->message_id, self->arena);
    evidence->anchor = names_anchor(session, evidence->message_id, self->arena);
    if (!row)
        return;
    evidence->target_ref->block_index = sql_opt_int(row, 1);
    if (!evidence->snippet.ptr)
        evidence->snippet = opening_of(self, block);
}

search_session_search_hit_payload_list hits_describe(hunt *self)
{
    search_session_search_hit_payload_list hits = {0};
    const words_excerpt *excerpts = words_excerpts(self);
    search_session_search_match_payload_actions *actions =
        OA_NEW(self->arena, search_session_search_match_payload_actions);
    actions->extra = session_reader_actions(self->arena);
    for (size_t i = 0; i < self->page.count; i++) {
        const hit *found = &self->page.items[i];
        search_session_search_hit_payload described = {
            .session = session_summary(self->db, found->session, self->arena),
            .match = {.rank = self->from.rank + (int64_t)i + 1,
                      .retrieval_lane = self->from.lane,
                      .actions = actions,
                      .snippet = excerpts[i].snippet,
                      .matched_terms = excerpts[i].terms},
        };
        if (!described.session.id.ptr) /* forgotten since its ranking was pinned */
            continue;
        point_at_block(self, found->block, described.session.id, &described.match);
        explain_score(self, found, &described.match);
        OA_APPEND(self->arena, &hits, described);
    }
    return hits;
}
