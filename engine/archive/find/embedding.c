/* Keeping a vector for each block of dialogue. */
#include "engine/archive/find/vectors.h"
#include "engine/base/log.h"

#include <math.h>
#include <stdlib.h>

/* A search waits behind one batch at most. */
#define BATCH 8
#define EMBEDDED_BYTES 2000
#define RETRY_MS 10000

/* A vector is a signed byte to a dimension, times `scale`: a quarter of the room, and the same neighbours. */
static const char *const tables[] = {
    ("CREATE TABLE vectors (block INTEGER PRIMARY KEY REFERENCES blocks ON DELETE CASCADE, scale REAL NOT NULL,"
     " bytes BLOB NOT NULL) STRICT;"
     "CREATE TABLE embedded (session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,"
     " revision INTEGER NOT NULL) STRICT;"
     "CREATE TABLE embedder (id TEXT NOT NULL) STRICT;"),
};

#define WAITING "FROM sessions s LEFT JOIN embedded e ON e.session = s.id WHERE e.revision IS NOT s.revision"

typedef struct batch {
    oa_int_list blocks;
    oa_str_list texts;
} batch;

int64_t semantic_backlog(sql *db)
{
    return sql_number(db, "SELECT count(*) " WAITING);
}

static bool is_interrupted(void *store)
{
    return archive_is_interrupted(store);
}

bool vectors_compute(semantic *self, oa_str_list texts, oa_arena *arena, model_embeddings *out, oa_error *error)
{
    model_embedding_request request = {.truncate = true, .is_cancelled = is_interrupted, .context = self->store};
    for (size_t i = 0; i < texts.count; i++)
        OA_APPEND(arena, &request.texts, oa_str_copy(arena, oa_utf8_truncate(texts.items[i], EMBEDDED_BYTES)));
    return model_embed(self->embedder, &request, arena, out, error);
}

static bool read_batch(semantic *self, int64_t after, oa_arena *arena, batch *out, oa_error *error)
{
    sql *db = archive_read(self->store);
    sql_row *row = sql_query(db,
                             "SELECT b.id, b.text FROM blocks b JOIN messages m ON m.id = b.message"
                             " WHERE b.id > ? AND b.id <= ? AND b.id NOT IN (SELECT block FROM vectors)"
                             " AND b.type = 'text' AND m.type IN ('message', 'tool_use', 'summary')"
                             " AND trim(b.text, char(9, 10, 13, 32)) <> '' ORDER BY b.id LIMIT ?",
                             after, ARCHIVE_LAST_ID(ARCHIVE_SESSION_OF(after + 1)), BATCH);
    while (sql_next(row)) {
        OA_APPEND(arena, &out->blocks, sql_int(row, 0));
        OA_APPEND(arena, &out->texts, sql_text(row, 1, arena));
    }
    return archive_end(self->store, db, error);
}

/* An import may have changed the block while the model read it. */
static void store_vector(sql *db, int64_t block, oa_str text, oa_number_list vector, oa_arena *arena)
{
    double scale = 0;
    for (size_t i = 0; i < vector.count; i++)
        scale = fmax(scale, fabs(vector.items[i]) / INT8_MAX);
    int8_t *bytes = OA_NEW_ARRAY(arena, int8_t, vector.count + 1);
    for (size_t i = 0; scale > 0 && i < vector.count; i++)
        bytes[i] = (int8_t)lround(vector.items[i] / scale);
    sql_run(db, "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM blocks WHERE id = ? AND text = ?", scale,
            sql_blob((oa_str){(const char *)bytes, vector.count}), block, text);
}

/* A text that the model refuses is left without a vector, and does not hold up the rest. */
static bool embed_batch(semantic *self, batch blocks, oa_arena *arena, oa_error *error)
{
    model_embeddings embeddings;
    if (vectors_compute(self, blocks.texts, arena, &embeddings, error)) {
        sql *db = archive_write(self->store, ARCHIVE_MAIN);
        for (size_t i = 0; i < embeddings.vectors.count; i++)
            store_vector(db, blocks.blocks.items[i], blocks.texts.items[i], embeddings.vectors.items[i], arena);
        return archive_end_quietly(self->store, db, error);
    }
    bool goes_on = error->kind == OA_ERROR_INVALID || error->kind == OA_ERROR_TOO_LARGE;
    if (goes_on && blocks.texts.count == 1) {
        /* Unless it refuses everything, as for a model that its server does not have. */
        oa_str plain = OA_STR("hello");
        return vectors_compute(self, (oa_str_list){.items = &plain, .count = 1}, arena, &embeddings, error);
    }
    for (size_t i = 0; goes_on && i < blocks.texts.count; i++)
        goes_on = embed_batch(self,
                              (batch){.blocks = {.items = &blocks.blocks.items[i], .count = 1},
                                      .texts = {.items = &blocks.texts.items[i], .count = 1}},
                              arena, error);
    return goes_on;
}

static bool embed_session(semantic *self, int64_t session, int64_t revision, oa_arena *scratch, oa_error *error)
{
    for (int64_t after = ARCHIVE_FIRST_ID(session) - 1; after < ARCHIVE_LAST_ID(session);) {
        batch next = {0};
        oa_arena_reset(scratch);
        if (!read_batch(self, after, scratch, &next, error) ||
            (next.blocks.count > 0 && !embed_batch(self, next, scratch, error)))
            return false;
        after = next.blocks.count == BATCH ? next.blocks.items[BATCH - 1] : ARCHIVE_LAST_ID(session);
    }
    sql *db = archive_write(self->store, ARCHIVE_MAIN);
    sql_run(db, "INSERT OR REPLACE INTO embedded SELECT id, ? FROM sessions WHERE id = ?", revision, session);
    return archive_end_quietly(self->store, db, error);
}

static bool catch_up(semantic *self, int64_t *generation, oa_error *error)
{
    oa_arena arena = {0};
    oa_arena scratch = {0};
    oa_int_list sessions = {0};
    oa_int_list revisions = {0};
    sql *db = archive_read(self->store);
    *generation = archive_generation(db);
    for (sql_row *row = sql_query(db, "SELECT s.id, s.revision " WAITING " ORDER BY s.sort_at DESC"); sql_next(row);) {
        OA_APPEND(&arena, &sessions, sql_int(row, 0));
        OA_APPEND(&arena, &revisions, sql_int(row, 1));
    }
    bool done = archive_end(self->store, db, error);
    for (size_t i = 0; done && i < sessions.count && !archive_is_interrupted(self->store); i++)
        done = embed_session(self, sessions.items[i], revisions.items[i], &scratch, error);
    oa_arena_free(&scratch);
    oa_arena_free(&arena);
    return done;
}

static void *keep_embedding(void *context)
{
    semantic *self = context;
    bool was_done = true;
    while (!archive_is_interrupted(self->store)) {
        int64_t generation;
        oa_error error;
        bool is_done = catch_up(self, &generation, &error);
        if (!is_done && was_done && error.kind != OA_ERROR_CANCELLED)
            log_warning("cannot embed the archive, and will keep trying: %s", error.message);
        was_done = is_done;
        archive_wait(self->store, generation, is_done ? -1 : RETRY_MS);
    }
    return NULL;
}

static bool adopt_model(archive *store, model *embedder, oa_error *error)
{
    oa_arena arena = {0};
    oa_str id = model_id(embedder, &arena);
    sql *db = archive_write(store, ARCHIVE_MAIN);
    if (!sql_number(db, "SELECT count(*) FROM embedder WHERE id = ?", id)) {
        sql_run(db, "DELETE FROM vectors");
        sql_run(db, "DELETE FROM embedded");
        sql_run(db, "DELETE FROM embedder");
        sql_run(db, "INSERT INTO embedder VALUES (?)", id);
    }
    oa_arena_free(&arena);
    return archive_end_quietly(store, db, error);
}

semantic *semantic_open(archive *store, model *embedder, oa_error *error)
{
    if (model_is_configured(embedder) &&
        !(archive_migrate(store, ARCHIVE_MAIN, "vectors", tables, OA_COUNT(tables), error) &&
          adopt_model(store, embedder, error)))
        return NULL;
    semantic *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    *self = (semantic){.store = store, .embedder = embedder};
    return self;
}

bool semantic_is_enabled(const semantic *self)
{
    return self && model_is_configured(self->embedder);
}

void semantic_begin(semantic *self)
{
    if (!semantic_is_enabled(self))
        return;
    self->is_running = pthread_create(&self->thread, NULL, keep_embedding, self) == 0;
    if (!self->is_running)
        log_error("cannot start the thread that embeds the archive");
}

void semantic_close(semantic *self)
{
    if (self && self->is_running) {
        archive_interrupt(self->store);
        pthread_join(self->thread, NULL);
    }
    free(self);
}
