/* Why a search found nothing, or less than it might have. */
#include "engine/archive/find/hunt.h"
#include "engine/base/timestamp.h"

#include <inttypes.h>

#define CHILDREN_FIX "add root:false to search subagents, forks and continuations"

oa_str_list diagnose_filters(const hunt *self)
{
    const find_request *request = self->request;
    oa_str_list filters = {.items = OA_NEW(self->arena, oa_str), .capacity = 1};
    if (oa_str_trim(request->query).len > 0)
        OA_APPEND(self->arena, &filters, oa_str_format(self->arena, "query: %.*s", OA_STR_ARG(request->query)));
    for (size_t i = 0; i < request->count; i++)
        OA_APPEND(self->arena, &filters,
                  oa_str_format(self->arena, "%.*s: %.*s", OA_STR_ARG(request->items[i].name),
                                OA_STR_ARG(request->items[i].value)));
    return filters;
}

static void add_reason(const hunt *self, search_query_miss_diagnostics_payload *miss, const char *code, int64_t count,
                       oa_str summary, const char *fix)
{
    OA_APPEND(self->arena, &miss->reasons,
              (search_query_miss_reason_payload){
                  .code = oa_cstr(code),
                  .severity = OA_STR("info"),
                  .summary = summary,
                  .detail = oa_cstr(fix),
                  .count = oa_some_int(count),
              });
}

static oa_str sessions_phrase(const hunt *self, int64_t count, const char *rest)
{
    return oa_str_format(self->arena, "%" PRId64 " session%s %s", count, count == 1 ? "" : "s", rest);
}

static void explain_absent_words(hunt *self, search_query_miss_diagnostics_payload *miss)
{
    for (size_t i = 0; i < self->query.terms.count; i++) {
        const query_term *term = &self->query.terms.items[i];
        oa_str operand = query_term_match(term, self->arena);
        if (!term->negated && !sql_first(self->db, "SELECT 1 FROM blocks_fts WHERE blocks_fts MATCH ?", operand))
            add_reason(self, miss, "term_not_found", 0,
                       oa_str_format(self->arena, "`%.*s` is nowhere in the archive", OA_STR_ARG(term->text)),
                       "words are matched whole: end one with * to match its longer forms");
    }
    if (miss->reasons.count == 0)
        add_reason(self, miss, "terms_apart", 0, OA_STR("each word occurs, but no block satisfies them all"),
                   "drop a word, or write `sessions where ~one AND ~other` to look across a whole session");
}

static void explain_words(hunt *self, search_query_miss_diagnostics_payload *miss)
{
    int64_t holders = (int64_t)words_find_sessions(self, self->expression, false).count;
    if (holders == 0)
        explain_absent_words(self, miss);
    else if (self->lane == LANE_ACTIONS && words_find_sessions(self, self->expression, true).count == 0)
        add_reason(self, miss, "outside_lane", holders,
                   sessions_phrase(self, holders, "matched, but in no tool's call or result"), "use the dialogue lane");
    else
        add_reason(self, miss, "filtered_out", holders,
                   sessions_phrase(self, holders, "matched the words, but not the filters"), "drop a filter");
}

static int64_t sessions_to_embed(hunt *self)
{
    bool uses_vectors = self->lane >= LANE_HYBRID && semantic_is_enabled(self->request->semantic);
    return uses_vectors ? semantic_backlog(self->db) : 0;
}

search_query_miss_diagnostics_payload *diagnose_miss(hunt *self)
{
    if (self->total > 0)
        return NULL;
    search_query_miss_diagnostics_payload *miss = OA_NEW(self->arena, search_query_miss_diagnostics_payload);
    int64_t archived = sql_number(self->db, "SELECT count(*) FROM sessions");
    int64_t waiting = sessions_to_embed(self);
    miss->filters = diagnose_filters(self);
    miss->archive_session_count = oa_some_int(archived);
    if (archived == 0)
        add_reason(self, miss, "archive_empty", 0, OA_STR("the archive is empty"),
                   "`conifer archive discover` lists what there is to import");
    else if (self->hidden_children > 0)
        add_reason(self, miss, "children_hidden", self->hidden_children,
                   sessions_phrase(self, self->hidden_children, "matched beneath another"), CHILDREN_FIX);
    else if (waiting > 0)
        add_reason(self, miss, "embeddings_pending", waiting, sessions_phrase(self, waiting, "yet to be embedded"),
                   "try again soon");
    else if (self->expression.ptr && self->lane != LANE_SEMANTIC)
        explain_words(self, miss);
    else
        add_reason(self, miss, "filtered_out", archived, OA_STR("no session passes the filters"), "drop a filter");
    miss->message = oa_str_format(self->arena, "Nothing was found: %s.", miss->reasons.items[0].summary.ptr);
    return miss;
}

search_route_readiness_payload *diagnose_route(hunt *self)
{
    search_route_readiness_payload *route = OA_NEW(self->arena, search_route_readiness_payload);
    *route = (search_route_readiness_payload){
        .state = SEARCH_ROUTE_READINESS_PAYLOAD_STATE_READY,
        .route = OA_STR("/api/sessions"),
        .generated_at = timestamp_format(clock_now(archive_clock(self->request->archive)), self->arena),
    };
    int64_t waiting = sessions_to_embed(self);
    if (waiting > 0) {
        route->state = SEARCH_ROUTE_READINESS_PAYLOAD_STATE_DEGRADED;
        route->component = OA_STR("embeddings");
        route->reason = sessions_phrase(self, waiting, "yet to be embedded");
    } else if (self->total == 0) {
        route->state = sql_first(self->db, "SELECT 1 FROM sessions") ? SEARCH_ROUTE_READINESS_PAYLOAD_STATE_NO_RESULTS
                                                                     : SEARCH_ROUTE_READINESS_PAYLOAD_STATE_EMPTY;
    } else if (self->hidden_children > 0 && self->expression.ptr) {
        route->reason = sessions_phrase(self, self->hidden_children, "more matched beneath another: " CHILDREN_FIX);
    }
    return route;
}
