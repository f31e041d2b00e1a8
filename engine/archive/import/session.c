/* A session's own row: loading it, what readers say about it, and saving it. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define PROMPT_TITLE_CHARACTERS 80
#define TITLE_CHARACTERS 300
#define MAX_FACT_BYTES 4096
#define MAX_TYPE_BYTES 60

static oa_str public_id_of(transcript *self, oa_str native_id)
{
    return oa_str_format(&self->arena, "%s:%.*s", self->format->origin, OA_STR_ARG(native_id));
}

static void load_row(transcript *self, sql_row *row)
{
    oa_arena *arena = &self->arena;
    self->id = sql_int(row, 0);
    self->title = sql_text(row, 1, arena);
    self->title_source = transcripts_title_named(sql_text(row, 2, arena));
    self->created_at = sql_opt_int(row, 3);
    self->updated_at = sql_opt_int(row, 4);
    self->parent_public_id = sql_text(row, 5, arena);
    self->branch = transcripts_branch_named(sql_text(row, 6, arena));
    sql_decode(row, 7, &transcripts_reader_state_descriptor, arena, &self->state);
    self->copy_bytes = sql_int(row, 8);
    self->content_hash = strtoull(sql_text(row, 9, arena).ptr, NULL, 16);
    self->repo = sql_text(row, 10, arena);
    for (int fact = 0; fact < TRANSCRIPT_FACT_COUNT; fact++)
        self->facts[fact] = sql_text(row, 11 + fact, arena);
}

static void insert_row(transcript *self, oa_str public_id)
{
    sql *db = self->batch->db;
    sql_run(db, "INSERT INTO sessions (public_id, origin, native_id, source, format) VALUES (?, ?, ?, ?, ?)", public_id,
            self->format->origin, self->native_id, self->batch->source->id, self->format->name);
    self->id = sql_number(db, "SELECT last_insert_rowid()");
    sql_run(db, "UPDATE sessions SET root = id WHERE id = ?", self->id);
    self->is_new = self->is_changed = true;
}

static void find_ends(transcript *self)
{
    sql *db = self->batch->db;
    int64_t first = ARCHIVE_FIRST_ID(self->id), last = ARCHIVE_LAST_ID(self->id);
    self->next_message = self->added_message = self->uncounted_message =
        sql_number(db, "SELECT coalesce(max(id) + 1, ?1) FROM messages WHERE id BETWEEN ?1 AND ?2", first, last);
    self->next_block = self->uncounted_block =
        sql_number(db, "SELECT coalesce(max(id) + 1, ?1) FROM blocks WHERE id BETWEEN ?1 AND ?2", first, last);
    self->unindexed_block = sql_number(db, "SELECT coalesce(min(first_block), ?) FROM temp.unindexed WHERE session = ?",
                                       self->next_block, self->id);
}

bool transcript_open(transcript *self, batch *work, const format *reader, oa_str native_id)
{
    sql *db = batch_db(work);
    *self = (transcript){.batch = work, .format = reader, .frame.arena = &self->arena, .ids.arena = &self->arena};
    self->native_id = transcript_keep(self, native_id);
    oa_str public_id = public_id_of(self, self->native_id);
    if (sql_number(db, "SELECT 1 FROM forgotten WHERE public_id = ?", public_id)) {
        work->report->sessions_forgotten++;
        oa_arena_free(&self->arena);
        return false;
    }
    sql_row *row = sql_first(db,
                             "SELECT id, title, title_source, created_at, updated_at, parent_public_id, branch_type,"
                             " reader_state, copy_bytes, coalesce(content_hash, ''), repo, cwd, repo_url, git_branch,"
                             " git_commit, project, agent FROM sessions WHERE public_id = ?",
                             public_id);
    if (row)
        load_row(self, row);
    else
        insert_row(self, public_id);
    find_ends(self);
    return true;
}

/* Reads the whole records at both ends of a line that is not one value. */
static void salvage(transcript *self, oa_str text)
{
    oa_arena *arena = &self->batch->scratch;
    oa_json_list whole = record_take_objects(&text, arena);
    for (size_t i = 0; i < whole.count; i++)
        self->format->read(self, whole.items[i], arena);
    if (text.len == 0)
        return;
    oa_error ignored;
    batch_skip(self->batch, self->id, "not valid JSON");
    const oa_json *last = record_parse(record_last_object(text), arena, &ignored);
    if (self->format->identify(last, OA_STR(""), arena, &(identity){0}))
        self->format->read(self, last, arena);
}

void transcript_read(transcript *self, oa_str text, const oa_json *value)
{
    batch *work = self->batch;
    self->is_changed = true;
    work->bytes += (int64_t)text.len;
    work->report->bytes += (int64_t)text.len;
    if (!value)
        salvage(self, text);
    else if (value->kind == OA_JSON_OBJECT)
        self->format->read(self, value, &work->scratch);
    else
        batch_skip(work, self->id, "not a JSON object");
}

void transcript_feed(transcript *self, oa_str text, const oa_json *value)
{
    copy_add(self, text);
    transcript_read(self, text, value);
}

/* The parent stays, since other sessions hang on it, and so does the repo, whose checkout may be gone. */
void transcript_reset(transcript *self)
{
    transcript_cut(self, ARCHIVE_FIRST_ID(self->id));
    sql_run(self->batch->db, "DELETE FROM skips WHERE session = ?", self->id);
    self->title = (oa_str){0};
    self->title_source = 0;
    self->created_at = self->updated_at = (oa_opt_int){0};
    self->state = (transcripts_reader_state){.as_of = self->state.as_of};
    memset(self->facts, 0, sizeof self->facts);
}

static oa_str last_name(oa_str path)
{
    if (!path.ptr)
        return path;
    while (oa_str_ends_with(path, "/"))
        path.len--;
    size_t start = path.len;
    while (start > 0 && !strchr("/\\:", path.ptr[start - 1]))
        start--;
    return start < path.len ? oa_str_slice(path, start, path.len) : (oa_str){0};
}

/* The folder at or above `cwd` that holds .git, if this machine has one. */
static oa_str find_checkout(oa_str cwd, oa_arena *arena)
{
    if (!oa_str_starts_with(cwd, "/") || access(cwd.ptr, F_OK) != 0)
        return (oa_str){0};
    for (size_t end = cwd.len; end > 1; end--)
        if ((end == cwd.len || cwd.ptr[end] == '/') &&
            access(oa_str_format(arena, "%.*s/.git", (int)end, cwd.ptr).ptr, F_OK) == 0)
            return oa_str_slice(cwd, 0, end);
    return (oa_str){0};
}

static oa_str name_repo(transcript *self)
{
    oa_str name = last_name(self->facts[TRANSCRIPT_REPO_URL]);
    if (name.ptr)
        return oa_str_ends_with(name, ".git") ? oa_str_slice(name, 0, name.len - strlen(".git")) : name;
    if (self->repo.ptr)
        return self->repo;
    oa_str checkout = find_checkout(self->facts[TRANSCRIPT_CWD], &self->arena);
    return last_name(checkout.len == 0 && self->facts[TRANSCRIPT_GIT_BRANCH].ptr ? self->facts[TRANSCRIPT_CWD]
                                                                                 : checkout);
}

static void update_row(transcript *self)
{
    sql *db = self->batch->db;
    const oa_str *facts = self->facts;
    self->repo = name_repo(self);
    sql_run(db,
            "UPDATE sessions SET title = ?, title_source = ?, repo = ?, cwd = ?, repo_url = ?, git_branch = ?,"
            " git_commit = ?, project = ?, agent = ?, parent_public_id = ?, branch_type = ? WHERE id = ?",
            self->title, transcripts_title_name(self->title_source), self->repo, facts[TRANSCRIPT_CWD],
            facts[TRANSCRIPT_REPO_URL], facts[TRANSCRIPT_GIT_BRANCH], facts[TRANSCRIPT_GIT_COMMIT],
            facts[TRANSCRIPT_PROJECT], facts[TRANSCRIPT_AGENT], self->parent_public_id,
            transcripts_branch_name(self->branch), self->id);
    sql_run(db,
            "UPDATE sessions SET created_at = ?2, updated_at = ?3, sort_at = coalesce(?3, 0), source = ?4,"
            " reader_state = ?5, copy_bytes = ?6, content_hash = ?7, revision = (SELECT number + 1 FROM generation),"
            " model = (SELECT value FROM session_counts WHERE session = ?1 AND family = 'model'"
            "          ORDER BY count DESC, value LIMIT 1) WHERE id = ?1",
            self->id, self->created_at, self->updated_at, self->batch->source->id,
            sql_json(&transcripts_reader_state_descriptor, &self->state), self->copy_bytes,
            oa_str_format(&self->arena, "%016" PRIx64, self->content_hash));
}

void transcript_save(transcript *self)
{
    batch *work = self->batch;
    if (!self->is_changed)
        return;
    copy_flush(self);
    totals_update(self);
    update_row(self);
    lineage_link(work->db, self->id);
    lineage_link_calls(self);
    sql_run(work->db, "REPLACE INTO temp.unindexed VALUES (?, ?)", self->id, self->unindexed_block);
    if (!self->is_reported)
        ++*(self->is_new ? &work->report->sessions_added : &work->report->sessions_updated);
    self->is_reported = work->has_changed = true;
    self->is_changed = false;
}

bool transcript_resume(transcript *self)
{
    self->unindexed_block = self->next_block;
    return sql_number(batch_db(self->batch), "SELECT 1 FROM sessions WHERE id = ? AND copy_bytes = ?", self->id,
                      self->copy_bytes);
}

void transcript_close(transcript *self)
{
    transcript_save(self);
    oa_arena_free(&self->arena);
}

oa_str transcript_native_id(const transcript *self)
{
    return self->native_id;
}

bool transcript_has_parent(const transcript *self)
{
    return self->parent_public_id.ptr != NULL;
}

transcripts_reader_state *transcript_state(transcript *self)
{
    return &self->state;
}

oa_str transcript_keep(transcript *self, oa_str text)
{
    return oa_str_copy(&self->arena, fields_without_nul(oa_utf8_truncate(text, MAX_FACT_BYTES), &self->arena));
}

void transcript_set(transcript *self, transcript_fact fact, oa_str value)
{
    if (!self->facts[fact].ptr && value.len > 0)
        self->facts[fact] = transcript_keep(self, value);
}

void transcript_set_parent(transcript *self, oa_str native_id, transcripts_branch branch)
{
    if (self->parent_public_id.ptr || native_id.len == 0 || oa_str_equal(native_id, self->native_id))
        return;
    self->parent_public_id = public_id_of(self, transcript_keep(self, native_id));
    self->branch = branch;
}

/* On one line, with single spaces. */
static oa_str squeeze(oa_str text, size_t characters, oa_arena *arena)
{
    oa_buf line = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte <= ' ' && (i == 0 || (unsigned char)text.ptr[i - 1] <= ' '))
            continue;
        if ((byte & 0xC0) != 0x80 && characters-- == 0)
            break;
        oa_buf_putc(&line, (char)(byte < ' ' ? ' ' : byte));
    }
    return oa_str_trim(oa_buf_str(&line));
}

void transcript_set_title(transcript *self, transcripts_title source_of_title, oa_str title)
{
    bool is_prompt = source_of_title == TRANSCRIPTS_TITLE_PROMPT;
    if (source_of_title < self->title_source || (is_prompt && self->title.len > 0))
        return;
    title = squeeze(title, is_prompt ? PROMPT_TITLE_CHARACTERS : TITLE_CHARACTERS, &self->batch->scratch);
    if (title.len == 0)
        return;
    if (!self->title.ptr || !oa_str_equal(title, self->title))
        self->title = transcript_keep(self, title);
    self->title_source = source_of_title;
}

void transcript_see_time(transcript *self, oa_opt_int time)
{
    if (time.set && (!self->created_at.set || time.value < self->created_at.value))
        self->created_at = time;
    if (time.set && (!self->updated_at.set || time.value > self->updated_at.value))
        self->updated_at = time;
}

void transcript_skip_unknown(transcript *self, const char *kind, oa_str type)
{
    oa_arena *arena = &self->batch->scratch;
    oa_str reason = type.len == 0 ? oa_str_format(arena, "a %s without a type", kind)
                                  : oa_str_format(arena, "unknown %s type \"%.*s\"", kind,
                                                  OA_STR_ARG(oa_utf8_truncate(type, MAX_TYPE_BYTES)));
    batch_skip(self->batch, self->id, reason.ptr);
}
