/* From a request to what it asks of the archive. */
#include "engine/archive/find/hunt.h"
#include "engine/base/secret.h"

#include <stdlib.h>

#define HASH_DIGITS 24

static const char *const lane_names[] = {
    [LANE_AUTO] = "auto",     [LANE_DIALOGUE] = "dialogue", [LANE_ACTIONS] = "actions",
    [LANE_HYBRID] = "hybrid", [LANE_SEMANTIC] = "semantic",
};

const char *hunt_lane_name(hunt_lane lane)
{
    return lane_names[lane];
}

int64_t hunt_limit(const hunt *self)
{
    return self->request->limit < FIND_MAX_LIMIT ? self->request->limit : FIND_MAX_LIMIT;
}

static bool refuse(query_error *error, const char *field, const char *why)
{
    *error = (query_error){.fault = QUERY_FAULT_VALUE, .field = oa_cstr(field)};
    return oa_fail(&error->cause, OA_ERROR_INVALID, "%s", why);
}

static bool parse(hunt *self, query_error *error)
{
    const find_request *request = self->request;
    if (!query_parse(request->query, self->arena, &self->query, error))
        return false;
    if (self->query.units)
        return refuse(error, "query",
                      "this asks for units, not sessions: use /api/query-units or `conifer archive query`");
    oa_buf asked = {.arena = self->arena};
    oa_json_write_string(&asked, oa_str_trim(request->query));
    for (size_t i = 0; i < request->count; i++) {
        if (!query_add_filter(&self->query, request->items[i].name, request->items[i].value, self->arena, error))
            return false;
        oa_buf_add(&asked, request->items[i].name);
        oa_json_write_string(&asked, request->items[i].value);
    }
    self->hash = oa_str_slice(sha256_hex(oa_buf_str(&asked), self->arena), 0, HASH_DIGITS);
    return true;
}

static bool read_lane(oa_str name, hunt_lane *lane, query_error *error)
{
    for (hunt_lane known = LANE_DIALOGUE; known <= LANE_SEMANTIC; known++) {
        if (!oa_str_is_nocase(name, lane_names[known]))
            continue;
        if (*lane != LANE_AUTO && *lane != known)
            return refuse(error, "retrieval_lane", "the query's `lane:` and the request name different lanes");
        *lane = known;
        return true;
    }
    return !name.ptr || oa_str_is_nocase(name, "auto") ||
           refuse(error, "retrieval_lane", "the lanes are auto, dialogue, actions, hybrid and semantic");
}

static bool choose_lane(hunt *self, query_error *error)
{
    bool has_terms = self->query.terms.count > 0;
    bool has_seed = self->query.near.text.ptr || self->query.near.session.ptr;
    hunt_lane lane = LANE_AUTO;
    if (!read_lane(self->request->lane, &lane, error) || !read_lane(self->query.lane, &lane, error))
        return false;
    if (!has_terms && !has_seed)
        return lane <= LANE_DIALOGUE ||
               refuse(error, "retrieval_lane", "this lane needs a query with words to rank by");
    if (lane == LANE_AUTO)
        lane = !has_seed ? LANE_DIALOGUE : has_terms ? LANE_HYBRID : LANE_SEMANTIC;
    if (has_seed && lane < LANE_HYBRID)
        return refuse(error, "retrieval_lane", "`near:` needs the semantic or the hybrid lane");
    if ((has_seed || lane == LANE_SEMANTIC) && !semantic_is_enabled(self->request->semantic))
        return refuse(error, "retrieval_lane", SEMANTIC_FIX);
    self->lane = lane;
    return true;
}

bool hunt_begin(hunt *self, const find_request *request, oa_arena *arena, query_error *error)
{
    *error = (query_error){0};
    *self = (hunt){.request = request, .arena = arena, .condition = sql_draft_start(arena)};
    if (!parse(self, error) || !choose_lane(self, error) || !cursor_read(self, error))
        return false;
    self->expression = query_terms_match(self->query.terms, arena);
    self->phrases = query_terms_phrases(self->query.terms, arena);
    self->db = archive_read(request->archive);
    sql_set_deadline(self->db, QUERY_DEADLINE_MS);
    query_context context = {
        .db = self->db,
        .now = self->from.now.value,
        .find_near = semantic_find_near,
        .near_context = request->semantic,
    };
    if (query_lower_sessions(self->query.sessions, &context, &self->condition, error))
        return true;
    oa_error ignored;
    archive_end(request->archive, self->db, &ignored);
    return false;
}

bool hunt_end(hunt *self, query_error *error)
{
    if (archive_end(self->request->archive, self->db, &error->cause))
        return true;
    if (error->cause.kind == OA_ERROR_INVALID || error->cause.kind == OA_ERROR_NOT_FOUND)
        error->fault = QUERY_FAULT_VALUE;
    return false;
}

int hunt_compare_ids(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

bool hunt_ids_contain(browse_ids sorted, int64_t id)
{
    return sorted.count > 0 && bsearch(&id, sorted.items, sorted.count, sizeof id, hunt_compare_ids);
}

browse_ids hunt_admit(hunt *self, const browse_ids *sessions)
{
    sql_draft draft = sql_draft_start(self->arena);
    sql_draft_add(&draft, "SELECT s.id, s.parent NOT NULL FROM sessions s WHERE ");
    if (sessions)
        sql_draft_add(&draft, "s.id IN (SELECT value FROM json_each(?)) AND ",
                      sql_json(&browse_ids_descriptor, sessions));
    sql_draft_append(&draft, &self->condition);
    sql_draft_add(&draft, " ORDER BY s.id");

    browse_ids admitted = {0};
    self->hidden_children = 0;
    for (sql_row *row = sql_query_draft(self->db, &draft); sql_next(row);) {
        if (sql_int(row, 1) && !self->query.selects_children)
            self->hidden_children++;
        else
            OA_APPEND(self->arena, &admitted, sql_int(row, 0));
    }
    return admitted;
}
