#include "engine/archive/find/hunt.h"
#include "engine/archive/read/affordances.h"
#include "engine/archive/read/session.h"

static sql_draft select_listed(hunt *self, const char *columns)
{
    sql_draft draft = sql_draft_start(self->arena);
    sql_draft_add(&draft, columns);
    sql_draft_add(&draft, " FROM sessions s WHERE ");
    sql_draft_append(&draft, &self->condition);
    return draft;
}

static search_session_list_response list(hunt *self)
{
    bool shows_children = self->query.selects_children;
    sql_draft counting = select_listed(self, "SELECT count(*), count(s.parent)");
    for (sql_row *row = sql_query_draft(self->db, &counting); sql_next(row);) {
        self->hidden_children = shows_children ? 0 : sql_int(row, 1);
        self->total = sql_int(row, 0) - self->hidden_children;
    }
    search_session_list_response page = {
        .total = self->total,
        .limit = hunt_limit(self),
        .offset = self->from.rank,
        .query_description = diagnose_filters(self),
        .diagnostics = diagnose_miss(self),
        .route_state = diagnose_route(self),
    };
    sql_draft paging = select_listed(self, "SELECT s.id");
    sql_draft_add(&paging, " AND (? OR s.parent IS NULL) ORDER BY s.sort_at DESC, s.id DESC LIMIT ? OFFSET ?",
                  shows_children, page.limit, page.offset);
    for (sql_row *row = sql_query_draft(self->db, &paging); sql_next(row);)
        OA_APPEND(self->arena, &page.items, session_list_item(self->db, sql_int(row, 0), self->arena));
    return page;
}

static bool page_sessions(hunt *self, query_error *error)
{
    hit_list ranking = {0};
    if (!self->from.pin.ptr)
        ranking = self->ranking = ranking_of_sessions(self);
    else if (!cursor_read_pin(self, &ranking, error))
        return false;
    size_t at = (size_t)self->from.rank;
    for (; at < ranking.count && (int64_t)self->page.count < hunt_limit(self); at++)
        OA_APPEND(self->arena, &self->page, ranking.items[at]);
    self->total = (int64_t)ranking.count;
    self->has_more = at < ranking.count;
    self->is_capped = ranking.count > 0 && ranking.items[0].is_capped;
    return true;
}

/* The terms as they were understood. */
static oa_str text_of(query_term_list terms, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < terms.count; i++) {
        const query_term *term = &terms.items[i];
        const char *quote = term->phrase ? "\"" : "";
        oa_buf_printf(&text, "%s%s%s%.*s%s%s", i > 0 ? " " : "", term->negated ? "-" : "", quote,
                      OA_STR_ARG(term->text), quote, term->prefix ? "*" : "");
    }
    return oa_buf_str(&text);
}

static bool rank(hunt *self, search_search_envelope *page, query_error *error)
{
    self->next = self->from;
    if (self->lane == LANE_DIALOGUE || self->lane == LANE_ACTIONS)
        words_rank_blocks(self);
    else if (!page_sessions(self, error))
        return false;
    self->next.rank += (int64_t)self->page.count;
    *page = (search_search_envelope){
        .hits = hits_describe(self),
        .total = oa_some_int(self->total),
        .limit = hunt_limit(self),
        .offset = self->from.rank,
        .next_offset = {.set = self->has_more, .value = self->next.rank},
        .next_offset_is_null = !self->has_more,
        .next_cursor_is_null = !self->has_more,
        .query = text_of(self->query.terms, self->arena),
        .sort = self->lane == LANE_AUTO ? OA_STR("date") : OA_STR("rank"),
        .retrieval_lane = self->from.lane,
        .ranking_policy = OA_STR("mixed-bm25-rrf-vector"),
        .ranking_policy_version = OA_STR("1"),
        .action_affordances = affordances_list(self->arena),
        .diagnostics = diagnose_miss(self),
        .route_state = diagnose_route(self),
        .query_hash = self->hash,
        .exactness = self->is_capped ? SEARCH_SEARCH_ENVELOPE_EXACTNESS_CAPPED : SEARCH_SEARCH_ENVELOPE_EXACTNESS_EXACT,
    };
    return true;
}

bool find_sessions(const find_request *request, oa_arena *arena, search_search_sessions_reply *reply,
                   query_error *error)
{
    hunt self;
    if (!hunt_begin(&self, request, arena, error))
        return false;
    if (oa_str_trim(request->query).len == 0) {
        *reply = (search_search_sessions_reply){.which = SEARCH_SEARCH_SESSIONS_REPLY_IS_SESSION_LIST_RESPONSE,
                                                .session_list_response = list(&self)};
        return hunt_end(&self, error);
    }
    reply->which = SEARCH_SEARCH_SESSIONS_REPLY_IS_SEARCH_ENVELOPE;
    bool ranked = rank(&self, &reply->search_envelope, error);
    return hunt_end(&self, error) && ranked &&
           (!self.has_more || cursor_write(&self, &reply->search_envelope.next_cursor, &error->cause));
}
