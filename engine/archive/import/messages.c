/* A session's messages, and the blocks, actions, attachments and replies that hang on them. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/internal.h"

#include <sys/param.h>

/* Seeds that keep the keys of `ids` apart. A message's own id is the key of its count of children. */
enum {
    MESSAGE_SEED,
    CALL_SEED
};

static int64_t *message_named(lookup *ids, oa_str native_id)
{
    return lookup_at(ids, lookup_hash(MESSAGE_SEED, native_id));
}

static int64_t *call_named(lookup *ids, oa_str call_id)
{
    return lookup_at(ids, lookup_hash(CALL_SEED, call_id));
}

/* Learns them from the archive when they are first needed. */
static lookup *ids_of(transcript *self)
{
    if (self->knows_ids)
        return &self->ids;
    sql *db = self->batch->db;
    oa_arena *arena = &self->batch->scratch;
    int64_t first = ARCHIVE_FIRST_ID(self->id), last = ARCHIVE_LAST_ID(self->id);
    self->knows_ids = true;
    self->last_call = 0;
    lookup_clear(&self->ids);
    sql_row *row = sql_query(db, "SELECT id, native_id, parent FROM messages WHERE id BETWEEN ? AND ?", first, last);
    while (sql_next(row)) {
        *message_named(&self->ids, sql_text(row, 1, arena)) = sql_int(row, 0);
        ++*lookup_at(&self->ids, (uint64_t)sql_int(row, 2));
    }
    for (row = sql_query(db, "SELECT id, call_id FROM actions WHERE id BETWEEN ? AND ?", first, last); sql_next(row);)
        *call_named(&self->ids, sql_text(row, 1, arena)) = self->last_call = sql_int(row, 0);
    return &self->ids;
}

int64_t transcript_find(transcript *self, oa_str native_id)
{
    return native_id.len > 0 ? *message_named(ids_of(self), native_id) : 0;
}

static int64_t find_call(transcript *self, oa_str call_id)
{
    lookup *ids = ids_of(self);
    return call_id.len > 0 ? *call_named(ids, call_id) : self->last_call;
}

int64_t transcript_message_count(const transcript *self)
{
    return self->next_message - ARCHIVE_FIRST_ID(self->id);
}

int64_t transcript_last(const transcript *self)
{
    return transcript_message_count(self) > 0 ? self->next_message - 1 : 0;
}

static void choose_counted_reply(sql *db, int64_t key)
{
    sql_run(db,
            "UPDATE replies SET is_counted = message = (SELECT message FROM replies WHERE key = ?1"
            " ORDER BY output_tokens DESC, is_inherited, message LIMIT 1) WHERE key = ?1",
            key);
}

void transcript_add_reply(transcript *self, const transcript_reply *reply)
{
    sql *db = self->batch->db;
    const transcripts_tokens *tokens = &reply->tokens;
    if (!reply->message || tokens->input + tokens->output + tokens->cache_read + tokens->cache_write == 0)
        return;
    sql_run(db, "REPLACE INTO replies VALUES (?, ?, ?, 1, ?, ?, ?, ?, ?, ?)", reply->message, (int64_t)reply->key,
            reply->is_inherited, reply->model, tokens->input, tokens->output, tokens->cache_read, tokens->cache_write,
            tokens->reasoning);
    if (sql_number(db, "SELECT count(*) FROM replies WHERE key = ?", (int64_t)reply->key) > 1)
        choose_counted_reply(db, (int64_t)reply->key);
}

static void remove_blocks(sql *db, int64_t first, int64_t last, int64_t unindexed_block)
{
    if (first < unindexed_block)
        sql_run(db,
                "INSERT INTO blocks_fts (blocks_fts, rowid, text)"
                " SELECT 'delete', id, text FROM blocks WHERE id BETWEEN ? AND ?",
                first, last < unindexed_block ? last : unindexed_block - 1);
    sql_run(db, "DELETE FROM blocks WHERE id BETWEEN ? AND ?", first, last);
    sql_run(db, "DELETE FROM actions WHERE id BETWEEN ? AND ?", first, last);
}

void messages_remove(sql *db, int64_t first, int64_t last, int64_t unindexed_block)
{
    sql_row *run =
        sql_query(db,
                  "SELECT min(id), max(id) FROM (SELECT b.id, b.id - row_number() OVER (ORDER BY b.id) AS run"
                  "  FROM messages m JOIN blocks b ON b.id BETWEEN m.first_block AND m.last_block"
                  "  WHERE m.id BETWEEN ? AND ?) GROUP BY run",
                  first, last);
    while (sql_next(run))
        remove_blocks(db, sql_int(run, 0), sql_int(run, 1), unindexed_block);
    sql_run(db, "DELETE FROM attachments WHERE message BETWEEN ? AND ?", first, last);
    sql_run(db, "DELETE FROM messages WHERE id BETWEEN ? AND ?", first, last);
    sql_row *reply = sql_query(db, "DELETE FROM replies WHERE message BETWEEN ? AND ? RETURNING key", first, last);
    while (sql_next(reply))
        choose_counted_reply(db, sql_int(reply, 0));
}

/* The ids of the last blocks are used again, so that a session's rows do not depend on where its commits fell. */
static void remove_messages(transcript *self, int64_t first, int64_t last)
{
    sql *db = self->batch->db;
    int64_t start = ARCHIVE_FIRST_ID(self->id);
    messages_remove(db, first, last, self->unindexed_block);
    self->next_block = sql_number(db, "SELECT coalesce(max(id) + 1, ?1) FROM blocks WHERE id BETWEEN ?1 AND ?2", start,
                                  ARCHIVE_LAST_ID(self->id));
    if (self->unindexed_block > self->next_block)
        self->unindexed_block = self->next_block;
    self->uncounted_message = start;
    self->is_changed = true;
}

void transcript_cut(transcript *self, int64_t message)
{
    remove_messages(self, message, ARCHIVE_LAST_ID(self->id));
    self->batch->report->messages -= self->next_message - MAX(message, self->added_message);
    self->added_message = MIN(message, self->added_message);
    self->next_message = message;
    self->knows_ids = false;
}

void transcript_abandon_all(transcript *self)
{
    sql_run(self->batch->db, "UPDATE messages SET is_active = 0 WHERE id BETWEEN ? AND ?", ARCHIVE_FIRST_ID(self->id),
            ARCHIVE_LAST_ID(self->id));
}

void transcript_abandon_replaced(transcript *self, int64_t prompt)
{
    sql *db = self->batch->db;
    int64_t replaced = sql_number(db,
                                  "SELECT s.id FROM messages m JOIN messages s ON s.id BETWEEN m.parent AND m.id - 1"
                                  " WHERE m.id = ? AND m.variant > 0 AND s.parent = m.parent"
                                  " AND s.material_origin = 'human_authored' LIMIT 1",
                                  prompt);
    if (replaced)
        sql_run(db, "UPDATE messages SET is_active = 0 WHERE id BETWEEN ? AND ?", replaced, prompt - 1);
}

void transcript_link_child(transcript *self, oa_str call_id, oa_str native_id)
{
    if (native_id.len > 0)
        sql_run(self->batch->db,
                "UPDATE actions SET child_public_id = ? || ':' || ? WHERE id = ? AND kind = 'subagent'",
                self->format->origin, native_id, find_call(self, call_id));
}

/* It follows its result within one transaction, so that block is not indexed yet. */
void transcript_complete_result(transcript *self, oa_str call_id, oa_str text)
{
    oa_arena *arena = &self->batch->scratch;
    sql_run(self->batch->db,
            "UPDATE blocks SET text = ? WHERE id = (SELECT result_block FROM actions WHERE id = ?) AND id >= ?",
            fields_without_nul(fields_without_colours(text, arena), arena), find_call(self, call_id),
            self->unindexed_block);
}

static int64_t add_call(transcript *self, int64_t message_id, const draft *message, const draft_block *call)
{
    sql_run(self->batch->db,
            "INSERT INTO actions (id, message, time, call_id, tool, kind, command, path, requested_model)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            self->next_block, message_id, message->time, call->call_id, call->tool, call->kind, call->command,
            call->path, call->requested_model);
    *call_named(ids_of(self), call->call_id) = self->next_block;
    return self->last_call = self->next_block;
}

static int64_t add_result(transcript *self, int64_t message_id, const draft_block *result)
{
    int64_t call = find_call(self, result->call_id);
    bool is_error = result->is_error || (result->exit_code.set && result->exit_code.value != 0);
    transcript_link_child(self, result->call_id, result->child);
    int64_t answered =
        sql_run(self->batch->db,
                "UPDATE actions SET result_block = ?, result_message = ?, is_error = ?, exit_code = ? WHERE id = ?",
                self->next_block, message_id, is_error, result->exit_code, call);
    return answered ? call : 0;
}

static void add_blocks(transcript *self, int64_t message_id, const draft *message)
{
    for (size_t i = 0; i < message->blocks.count; i++, self->next_block++) {
        const draft_block *block = &message->blocks.items[i];
        int64_t action = 0;
        if (block->type == TRANSCRIPTS_BLOCK_TOOL_USE)
            action = add_call(self, message_id, message, block);
        else if (block->type == TRANSCRIPTS_BLOCK_TOOL_RESULT)
            action = add_result(self, message_id, block);
        sql_run(self->batch->db,
                "INSERT INTO blocks (id, message, position, type, action, text) VALUES (?, ?, ?, ?, nullif(?, 0), ?)",
                self->next_block, message_id, i, transcripts_block_name(block->type), action, block->text);
    }
    for (size_t i = 0; i < message->attachments.count; i++) {
        const draft_attachment *file = &message->attachments.items[i];
        sql_run(
            self->batch->db,
            "INSERT INTO attachments (message, position, native_id, name, media_type, size) VALUES (?, ?, ?, ?, ?, ?)",
            message_id, i, file->native_id, file->name, file->media_type, file->size);
    }
}

/* Where a message stands. */
typedef struct place {
    int64_t id;
    int64_t parent;
    int64_t variant;
} place;

static void insert_message(transcript *self, place at, const draft *message)
{
    bool has_thinking =
        draft_has(message, TRANSCRIPTS_BLOCK_THINKING) || draft_has(message, TRANSCRIPTS_BLOCK_REASONING);
    oa_str native_id = message->native_id.len > 0 ? message->native_id : (oa_str){0};
    sql_run(
        self->batch->db,
        "INSERT INTO messages (id, native_id, parent, variant, is_active, role, type, material_origin, time,"
        " duration_ms, model, words, has_tool_use, has_thinking, has_paste, first_block, last_block)"
        " VALUES (?1, ?2, nullif(?3, 0), ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?7 = 'tool_use', ?13, ?14, ?15, ?16)",
        at.id, native_id, at.parent, at.variant, !message->is_abandoned, transcripts_role_name(message->role),
        transcripts_type_name(message->type), transcripts_material_name(message->material), message->time,
        message->duration_ms, message->model, draft_count_words(message), has_thinking, message->has_paste,
        self->next_block, self->next_block + (int64_t)message->blocks.count - 1);
    add_blocks(self, at.id, message);
}

static bool has_same_blocks(transcript *self, int64_t id, const draft *message)
{
    sql_row *row =
        sql_query(self->batch->db,
                  "SELECT b.text FROM messages m JOIN blocks b ON b.id BETWEEN m.first_block AND m.last_block"
                  " WHERE m.id = ? ORDER BY b.id",
                  id);
    size_t count = 0;
    for (; sql_next(row); count++)
        if (count == message->blocks.count ||
            !oa_str_equal(sql_text(row, 0, message->arena), message->blocks.items[count].text))
            return false;
    return count == message->blocks.count;
}

static void replace_message(transcript *self, int64_t id, const draft *message)
{
    sql *db = self->batch->db;
    if (has_same_blocks(self, id, message)) {
        sql_run(db, "UPDATE messages SET is_active = ? WHERE id = ?", !message->is_abandoned, id);
        return;
    }
    place at = {
        .id = id,
        .parent = sql_number(db, "SELECT parent FROM messages WHERE id = ?", id),
        .variant = sql_number(db, "SELECT variant FROM messages WHERE id = ?", id),
    };
    remove_messages(self, id, id);
    insert_message(self, at, message);
}

static int64_t append_message(transcript *self, const draft *message)
{
    place at = {.id = self->next_message, .parent = transcript_find(self, message->parent_id)};
    if (!at.parent && !message->is_root)
        at.parent = transcript_last(self);
    if (at.parent)
        at.variant = (*lookup_at(ids_of(self), (uint64_t)at.parent))++;
    *message_named(ids_of(self), message->native_id) = at.id;
    insert_message(self, at, message);
    self->next_message++;
    self->batch->report->messages++;
    return at.id;
}

int64_t transcript_add(transcript *self, draft *message)
{
    draft_finish(message);
    if (self->next_block + (int64_t)message->blocks.count > ARCHIVE_LAST_ID(self->id)) {
        batch_skip(self->batch, self->id, "past the 1,048,575 blocks that a session holds");
        return 0;
    }
    transcript_see_time(self, message->time);
    bool is_prompt = message->role == TRANSCRIPTS_ROLE_USER && message->type == TRANSCRIPTS_TYPE_MESSAGE;
    if (is_prompt && !self->title.ptr)
        transcript_set_title(self, TRANSCRIPTS_TITLE_PROMPT, draft_gist(message));
    int64_t id = transcript_find(self, message->native_id);
    if (!id)
        return append_message(self, message);
    replace_message(self, id, message);
    return id;
}
