/* Ranking sessions by their vectors, all of which are compared: an archive has too few to need an index. */
#include "engine/archive/find/vectors.h"
#include "engine/archive/read/session.h"

#include <math.h>
#include <stdlib.h>

static oa_number_list vector_of_text(semantic *self, sql *db, oa_str text, oa_arena *arena)
{
    model_embeddings embeddings;
    oa_error error;
    if (vectors_compute(self, (oa_str_list){.items = &text, .count = 1}, arena, &embeddings, &error))
        return embeddings.vectors.items[0];
    sql_fail(db, error.kind, "cannot embed the query: %s", error.message);
    return (oa_number_list){0};
}

/* The mean direction of its blocks. It is empty if none has a vector. */
static oa_number_list vector_of_session(sql *db, int64_t session, oa_arena *arena)
{
    oa_number_list sum = {0};
    sql_row *row = sql_query(db, "SELECT scale, bytes FROM vectors WHERE block BETWEEN ? AND ?",
                             ARCHIVE_FIRST_ID(session), ARCHIVE_LAST_ID(session));
    while (sql_next(row)) {
        oa_str bytes = sql_text(row, 1, arena);
        if (!sum.items)
            sum = (oa_number_list){.items = OA_NEW_ARRAY(arena, double, bytes.len + 1), .count = bytes.len};
        for (size_t i = 0; i < sum.count && i < bytes.len; i++)
            sum.items[i] += sql_double(row, 0) * (int8_t)bytes.ptr[i];
    }
    double squares = 0;
    for (size_t i = 0; i < sum.count; i++)
        squares += sum.items[i] * sum.items[i];
    for (size_t i = 0; squares > 0 && i < sum.count; i++)
        sum.items[i] /= sqrt(squares);
    return sum;
}

/* In integers, which a compiler may add in any order and so vectorise. */
static int64_t product_of(const int16_t *seed, const int8_t *bytes, size_t count)
{
    int64_t product = 0;
    for (size_t i = 0; i < count; i++)
        product += (int64_t)seed[i] * bytes[i];
    return product;
}

static int compare_nearness(const void *a, const void *b)
{
    const nearness *first = a;
    const nearness *second = b;
    if (first->distance != second->distance)
        return first->distance < second->distance ? -1 : 1;
    return (first->session > second->session) - (first->session < second->session);
}

static nearness_list rank_by(sql *db, oa_number_list vector, int64_t left_out, oa_arena *arena)
{
    int16_t *seed = OA_NEW_ARRAY(arena, int16_t, vector.count + 1);
    for (size_t i = 0; i < vector.count; i++)
        seed[i] = (int16_t)lround(vector.items[i] * INT16_MAX);
    nearness_list ranking = {0};
    oa_arena scratch = {0};
    sql_row *row = sql_query(db, "SELECT block, scale, bytes FROM vectors WHERE length(bytes) = ? AND block >> 20 <> ?",
                             vector.count, left_out);
    for (; sql_next(row); oa_arena_reset(&scratch)) {
        const int8_t *bytes = (const int8_t *)sql_text(row, 2, &scratch).ptr;
        double cosine = (double)product_of(seed, bytes, vector.count) * sql_double(row, 1) / INT16_MAX;
        nearness next = {ARCHIVE_SESSION_OF(sql_int(row, 0)), sql_int(row, 0), fmax(1 - cosine, 0)};
        nearness *last = ranking.count > 0 ? &ranking.items[ranking.count - 1] : NULL;
        if (!last || last->session != next.session)
            OA_APPEND(arena, &ranking, next);
        else if (next.distance < last->distance)
            *last = next;
    }
    oa_arena_free(&scratch);
    if (ranking.count > 1)
        qsort(ranking.items, ranking.count, sizeof(nearness), compare_nearness);
    return ranking;
}

nearness_list semantic_rank(semantic *self, sql *db, query_seed seed, oa_arena *arena)
{
    session_name like = {0};
    oa_number_list vector = {0};
    if (!semantic_is_enabled(self))
        sql_fail(db, OA_ERROR_INVALID, SEMANTIC_FIX);
    else if (seed.text.ptr)
        vector = vector_of_text(self, db, seed.text, arena);
    else if (names_find_session(db, seed.session, arena, &like))
        vector = vector_of_session(db, like.id, arena);
    if (vector.count > 0)
        return rank_by(db, vector, like.id, arena);
    sql_fail(db, OA_ERROR_INVALID, "%.*s has no embedded dialogue yet", OA_STR_ARG(like.public_id));
    return (nearness_list){0};
}

bool semantic_find_near(void *context, sql *db, query_seed seed, oa_arena *arena, oa_str_list *sessions,
                        oa_error *error)
{
    nearness_list ranking = semantic_rank(context, db, seed, arena);
    *sessions = (oa_str_list){0};
    for (size_t i = 0; i < ranking.count && i < SEMANTIC_NEAREST; i++)
        OA_APPEND(arena, sessions, session_read(db, ranking.items[i].session, arena).id);
    return sql_is_sound(db, error);
}

browse_similar semantic_similar(semantic *self, sql *db, oa_str session, int64_t limit, oa_arena *arena)
{
    session_name like = {0};
    bool exists = names_find_session(db, session, arena, &like);
    browse_similar similar = {.session_id = like.public_id, .status = BROWSE_SIMILAR_STATUS_READY};
    if (!exists || !semantic_is_enabled(self)) {
        similar.status = BROWSE_SIMILAR_STATUS_DISABLED;
        similar.reason = OA_STR("embeddings_not_enabled");
        return similar;
    }
    oa_number_list vector = vector_of_session(db, like.id, arena);
    if (vector.count == 0) {
        similar.status = BROWSE_SIMILAR_STATUS_NOT_EMBEDDED;
        similar.reason = OA_STR("session_not_embedded");
        return similar;
    }
    nearness_list ranking = rank_by(db, vector, like.id, arena);
    for (size_t i = 0; i < ranking.count && i < SEMANTIC_NEAREST && (int64_t)i < limit; i++) {
        browse_session other = session_read(db, ranking.items[i].session, arena);
        OA_APPEND(arena, &similar.results,
                  (browse_similar_session){
                      .session_id = other.id,
                      .title = other.title,
                      .origin = other.origin,
                      .distance = ranking.items[i].distance,
                      .score = 1 - ranking.items[i].distance,
                  });
    }
    return similar;
}
