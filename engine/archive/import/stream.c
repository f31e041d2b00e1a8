/* Finds out what a stream holds, and imports it: as one session's log, or as an export of many. */
#include "engine/archive/import/internal.h"

#include <unistd.h>

/* How far to look for a record that tells the format, and then for one that names the session for certain. */
#define PROBE_RECORDS 1000
#define PROBE_BYTES (32 << 20)

#define UUID_LENGTH 36
#define HASHED_END_BYTES 4096
#define TEXT_OF(number) #number
#define TOO_LONG(mib) "longer than " TEXT_OF(mib) " MiB"

typedef struct stream {
    batch *work;
    input_stream *in;
    records records;
    oa_arena arena;
    oa_str name;
    oa_str stem;
    const format *format;
    identity identity;

    /* Of a log. */
    transcript session;
    lookup known; /* how often the copy has each record that the stream has not shown yet */
} stream;

/* False once the session is known for certain. */
static bool probe_record(stream *self, const oa_json *value)
{
    identity found = {0};
    if (!self->format)
        self->format = format_of(value, self->name, &self->work->scratch, &found);
    else if (!self->format->identify(value, self->name, &self->work->scratch, &found))
        return true;
    if (!self->format)
        return true;
    if (found.native_id.len > 0 && (!self->identity.native_id.ptr || oa_str_equal(found.native_id, self->stem))) {
        self->identity = found;
        self->identity.native_id = oa_str_copy(&self->arena, found.native_id);
    }
    return !self->format->is_export && (!self->identity.native_id.ptr || self->identity.is_doubtful);
}

/* Returns why no record could be parsed, if none could. */
static oa_error probe(stream *self)
{
    oa_error fault = {0}, ignored;
    bool has_json = false, goes_on = true;
    self->in->is_holding = true;
    records ahead = records_open(self->in);
    for (raw_record next; goes_on && records_next(&ahead, &next); oa_arena_reset(&self->work->scratch)) {
        if (!next.text.ptr) {
            self->format = NULL;
            oa_error_set(&self->in->error, OA_ERROR_TOO_LARGE, "a record at its start is " TOO_LONG(RECORD_MAX_MIB));
            return fault;
        }
        if (!self->identity.is_doubtful || memmem(next.text.ptr, next.text.len, self->stem.ptr, self->stem.len)) {
            const oa_json *value = record_parse(next.text, &self->work->scratch, fault.kind ? &ignored : &fault);
            oa_json_list values = value ? (oa_json_list){.items = &value, .count = 1}
                                        : record_parse_several(next.text, &self->work->scratch);
            has_json |= values.count > 0;
            for (size_t i = 0; goes_on && i < values.count; i++)
                goes_on = probe_record(self, values.items[i]);
        }
        if (self->in->offset > PROBE_BYTES || (!self->identity.is_doubtful && ahead.count > PROBE_RECORDS))
            break;
    }
    bool is_named_for_session = self->identity.is_doubtful && !self->in->has_ended && self->stem.len == UUID_LENGTH;
    if (!self->identity.native_id.ptr || is_named_for_session)
        self->identity.native_id = self->stem;
    input_rewind(self->in);
    return has_json ? (oa_error){0} : fault;
}

static void show_progress(const stream *self)
{
    if (self->work->progress.show)
        batch_show_progress(self->work, lseek(self->work->fd, 0, SEEK_CUR));
}

static bool next_record(stream *self, raw_record *next)
{
    for (;;) {
        oa_arena_reset(&self->work->scratch);
        if (!records_next(&self->records, next))
            return false;
        self->work->record = next->number;
        if (next->text.ptr)
            return true;
        batch_skip(self->work, 0, TOO_LONG(RECORD_MAX_MIB));
    }
}

/* A conversation replaces its copy, unless that is the same or newer. */
void stream_import_conversation(batch *work, const format *reader, oa_str text)
{
    oa_error ignored;
    identity found = {0};
    transcript session;
    const oa_json *value = record_parse(text, &work->scratch, &ignored);
    if (!reader->identify(value, OA_STR(""), &work->scratch, &found) || found.native_id.len == 0) {
        batch_skip(work, 0, value ? "not a conversation with an id" : "not valid JSON");
        return;
    }
    if (!transcript_open(&session, work, reader, found.native_id))
        return;
    uint64_t hash = oa_json_hash(value);
    bool is_older = found.as_of.set && found.as_of.value < session.state.as_of;
    if (session.content_hash != hash && !is_older) {
        if (!session.is_new) {
            transcript_reset(&session);
            copy_drop(&session);
        }
        transcript_feed(&session, text, value);
        session.content_hash = hash;
        session.state.as_of = found.as_of.value;
    }
    transcript_close(&session);
}

static void read_export(stream *self)
{
    for (raw_record next; next_record(self, &next);) {
        stream_import_conversation(self->work, self->format, next.text);
        if (!batch_is_due(self->work))
            continue;
        show_progress(self);
        if (!batch_commit(self->work))
            return;
    }
    if (self->records.is_in_array && !self->in->error.kind)
        oa_error_set(&self->in->error, OA_ERROR_INVALID, "it is cut off after %lld whole conversations",
                     (long long)self->records.count);
}

/* Enough to tell a log that has only grown from one that was replaced. */
static int64_t hash_ends(int fd, int64_t length)
{
    char bytes[HASHED_END_BYTES];
    int64_t size = length < HASHED_END_BYTES ? length : HASHED_END_BYTES;
    const int64_t offsets[] = {0, length - size};
    uint64_t hash = 0;
    for (size_t i = 0; i < OA_COUNT(offsets); i++) {
        ssize_t count = pread(fd, bytes, (size_t)size, offsets[i]);
        hash = lookup_hash(hash, (oa_str){bytes, count > 0 ? (size_t)count : 0});
    }
    return (int64_t)hash;
}

static bool can_seek(const stream *self)
{
    return !self->in->packed && self->records.are_lines;
}

static bool has_only_grown(const stream *self)
{
    const source *file = self->work->source;
    return can_seek(self) && file->read_bytes > 0 && file->session == self->session.id &&
           file->copy_bytes == self->session.copy_bytes && self->work->file_size > file->read_bytes &&
           file->read_hash == hash_ends(self->in->fd, file->read_bytes);
}

/* By value, so that a file that was saved again in another way has the same records. */
static int64_t *times_known(stream *self, oa_str text, const oa_json *value)
{
    return lookup_at(&self->known, value ? oa_json_hash(value) : lookup_hash(0, text));
}

static bool learn_record(void *context, oa_str text)
{
    stream *self = context;
    oa_error ignored;
    ++*times_known(self, text, record_parse(text, &self->work->scratch, &ignored));
    oa_arena_reset(&self->work->scratch);
    return true;
}

/* False if the session has it already. */
static bool add_record(stream *self, oa_str text, const oa_json *value)
{
    if (self->known.count > 0 && (*times_known(self, text, value))-- > 0)
        return false;
    transcript_feed(&self->session, text, value);
    return true;
}

static void take_record(stream *self, oa_str text, const oa_json *value)
{
    oa_arena *arena = &self->work->scratch;
    oa_error ignored;
    oa_json_list pieces = self->format->split ? self->format->split(value, arena) : (oa_json_list){0};
    bool is_first = self->session.copy_bytes == 0;
    bool is_new = pieces.count == 0 && add_record(self, text, value);
    for (size_t i = 0; i < pieces.count; i++)
        is_new |= add_record(self, oa_json_text(pieces.items[i], arena), pieces.items[i]);
    if (!is_new || !self->format->gather || self->in->packed)
        return;
    oa_str_list more = self->format->gather(value, self->work->source->path.ptr, is_first, arena);
    for (size_t i = 0; i < more.count; i++)
        transcript_feed(&self->session, more.items[i], record_parse(more.items[i], arena, &ignored));
}

static void save_place(stream *self, int64_t offset, int64_t lines)
{
    source *file = self->work->source;
    transcript_save(&self->session);
    file->session = self->session.id;
    file->copy_bytes = self->session.copy_bytes;
    file->read_bytes = can_seek(self) ? offset : 0;
    file->read_lines = lines;
    file->read_hash = file->read_bytes > 0 ? hash_ends(self->in->fd, offset) : 0;
}

/* False if the reading must stop. */
static bool commit_within_log(stream *self)
{
    save_place(self, self->in->offset, self->records.count);
    source_save(self->work);
    show_progress(self);
    if (!batch_commit(self->work))
        return false;
    self->work->is_overtaken = !transcript_resume(&self->session);
    return !self->work->is_overtaken;
}

static void read_records(stream *self)
{
    int64_t offset = self->in->offset, lines = self->records.count;
    for (raw_record next; next_record(self, &next);) {
        oa_error ignored;
        const oa_json *value = record_parse(next.text, &self->work->scratch, &ignored);
        if (!value && next.is_open && record_parse_several(next.text, &self->work->scratch).count == 0) {
            batch_skip(self->work, 0, "an unfinished last line");
            break;
        }
        take_record(self, next.text, value);
        offset = self->in->offset;
        lines = self->records.count;
        if (batch_is_due(self->work) && !commit_within_log(self))
            return;
    }
    save_place(self, offset, lines);
}

/* A log only ever adds to its session, so one that was moved, shortened or copied loses and doubles nothing. */
static void read_log(stream *self)
{
    if (!transcript_open(&self->session, self->work, self->format, self->identity.native_id))
        return;
    if (has_only_grown(self)) {
        input_seek(self->in, self->work->source->read_bytes);
        self->records.count = self->work->source->read_lines;
    } else if (!self->session.is_new) {
        copy_visit(self->work->db, self->session.id, learn_record, self);
    }
    read_records(self);
    transcript_close(&self->session);
}

static void read_stream(stream *self)
{
    self->records = records_open(self->in);
    if (!self->work->source->id)
        source_save(self->work);
    (self->format->is_export ? read_export : read_log)(self);
}

/* Whether it is a failure if this cannot be parsed. A folder of logs holds other files too, in any state. */
static bool is_expected(const batch *work, oa_str name)
{
    oa_str stem = format_stem(name);
    bool is_named_as_chat = oa_str_starts_with(stem, "conversations") || oa_str_starts_with(stem, "session-");
    return (oa_str_ends_with(name, ".jsonl") && stem.len > 0) ||
           (oa_str_ends_with(name, ".json") &&
            (is_named_as_chat || (work->is_asked_for && name.ptr == work->source->path.ptr)));
}

/* Spares the probe most files that are something else. */
static bool may_be_json(input_stream *in, bool is_wanted)
{
    oa_str head = oa_str_trim(oa_str_skip_bom(input_peek(in, 1)));
    if (oa_str_starts_with(head, "\xFF\xFE") || oa_str_starts_with(head, "\xFE\xFF")) {
        if (is_wanted)
            oa_error_set(&in->error, OA_ERROR_INVALID, "it is UTF-16: save it as UTF-8");
        return false;
    }
    return is_wanted || oa_str_starts_with(head, "{") || oa_str_starts_with(head, "[");
}

void stream_import(batch *work, input_stream *in, oa_str name)
{
    if (!may_be_json(in, is_expected(work, name)))
        return;
    stream self = {.work = work, .in = in, .name = name, .stem = format_stem(name), .known.arena = &self.arena};
    oa_error fault = probe(&self);
    if (self.format) {
        work->source->origin = oa_cstr(self.format->origin);
        if (!work->only_looks)
            read_stream(&self);
    } else if (fault.kind && !in->error.kind && is_expected(work, name)) {
        in->error = fault;
    }
    oa_arena_free(&self.arena);
}
