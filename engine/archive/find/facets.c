#include "engine/archive/find/hunt.h"

#include <math.h>

#define AMONG "(SELECT value FROM json_each(?1))"

static browse_counts count_by(hunt *self, const char *statement, sql_value sessions)
{
    browse_counts counts = {0};
    for (sql_row *row = sql_query(self->db, statement, sessions); sql_next(row);)
        OA_APPEND(self->arena, &counts.extra,
                  (browse_int_entry){.key = sql_text(row, 0, self->arena), .value = sql_int(row, 1)});
    return counts;
}

static void count_deferred(hunt *self, sql_value sessions, browse_facet_counts *counts)
{
    browse_counts *families = OA_NEW_ARRAY(self->arena, browse_counts, 4);
    *(counts->repos = &families[0]) = count_by(self,
                                               "SELECT repo, count(*) FROM sessions WHERE id IN " AMONG
                                               " AND repo NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1",
                                               sessions);
    counts->role_counts = &families[1];
    counts->message_types = &families[2];
    counts->action_types = &families[3];
    sql_row *row = sql_query(self->db,
                             "SELECT CASE family WHEN 'role' THEN 1 WHEN 'message_type' THEN 2 ELSE 3 END, value,"
                             " sum(count) FROM session_counts WHERE session IN " AMONG
                             " AND +family IN ('role', 'message_type', 'action') GROUP BY 1, 2 ORDER BY 3 DESC, 2",
                             sessions);
    while (sql_next(row))
        OA_APPEND(self->arena, &families[sql_int(row, 0)].extra,
                  (browse_int_entry){.key = sql_text(row, 1, self->arena), .value = sql_int(row, 2)});
}

static browse_facet_counts count_among(hunt *self, browse_ids ids, bool every_family)
{
    sql_value sessions = sql_json(&browse_ids_descriptor, &ids);
    browse_facet_counts counts = {
        .total_sessions = (int64_t)ids.count,
        .total_messages = sql_number(self->db, "SELECT sum(messages) FROM sessions WHERE id IN " AMONG, sessions),
        .origins =
            count_by(self, "SELECT origin, count(*) FROM sessions WHERE id IN " AMONG " GROUP BY 1 ORDER BY 2 DESC, 1",
                     sessions),
        .tags = count_by(self,
                         "SELECT t.tag, count(DISTINCT s.id) FROM user.session_tags t CROSS JOIN sessions s"
                         " ON s.public_id = t.session_id WHERE +s.id IN " AMONG " GROUP BY 1 ORDER BY 2 DESC, 1",
                         sessions),
    };
    if (every_family)
        count_deferred(self, sessions, &counts);
    return counts;
}

static browse_ids found_sessions(hunt *self)
{
    if (self->lane == LANE_AUTO)
        return hunt_admit(self, NULL);
    browse_ids found = {0};
    if (self->lane < LANE_HYBRID) {
        found = words_find_sessions(self, self->expression, self->lane == LANE_ACTIONS);
        return hunt_admit(self, &found);
    }
    hit_list ranking = ranking_of_sessions(self);
    for (size_t i = 0; i < ranking.count; i++)
        OA_APPEND(self->arena, &found, ranking.items[i].session);
    return found;
}

static browse_ids listed_sessions(hunt *self)
{
    browse_ids listed = {0};
    for (sql_row *row = sql_query(self->db, "SELECT id FROM sessions WHERE parent IS NULL"); sql_next(row);)
        OA_APPEND(self->arena, &listed, sql_int(row, 0));
    return listed;
}

static void add_rarities(browse_facets *facets, const char *family, const browse_counts *counts, oa_arena *arena)
{
    if (!counts)
        return;
    browse_rarities_entry *entry = OA_PUSH(arena, &facets->idf.extra);
    entry->key = oa_cstr(family);
    for (size_t i = 0; i < counts->extra.count; i++) {
        const browse_int_entry *count = &counts->extra.items[i];
        OA_APPEND(arena, &entry->value.extra,
                  (browse_number_entry){count->key, log((double)facets->global.total_sessions / (double)count->value)});
    }
}

bool find_facets(const find_request *request, bool every_family, oa_arena *arena, browse_facets *facets,
                 query_error *error)
{
    static const char *const deferred[] = {"repos", "role_counts", "message_types", "action_types"};
    hunt self;
    if (!hunt_begin(&self, request, arena, error))
        return false;
    bool is_scoped = diagnose_filters(&self).count > 0;
    browse_facet_counts global = count_among(&self, listed_sessions(&self), every_family);
    browse_facet_counts scoped = is_scoped ? count_among(&self, found_sessions(&self), every_family) : global;
    *facets = (browse_facets){
        .total_sessions = scoped.total_sessions,
        .total_messages = scoped.total_messages,
        .origins = scoped.origins,
        .tags = scoped.tags,
        .repos = scoped.repos,
        .role_counts = scoped.role_counts,
        .message_types = scoped.message_types,
        .action_types = scoped.action_types,
        .scoped = scoped,
        .global = global,
        .scoped_to_query = is_scoped,
    };
    add_rarities(facets, "origins", &global.origins, arena);
    add_rarities(facets, "tags", &global.tags, arena);
    add_rarities(facets, "repos", global.repos, arena);
    for (size_t i = 0; !every_family && i < OA_COUNT(deferred); i++)
        OA_APPEND(arena, &facets->deferred_families, oa_cstr(deferred[i]));
    return hunt_end(&self, error);
}
