/* Reads `git log --numstat -z` as it is written, so that git and the store work side by side. */
#include "engine/base/clock.h"
#include "engine/observe/git/command.h"
#include "oa/buf.h"

#include <poll.h>
#include <sys/param.h>
#include <unistd.h>

#define CHUNK 65536
#define STOP_CHECK_MS 50
#define STALL_MS (10 * MS_PER_MINUTE)
#define LAST_SECOND INT64_C(253402300799) /* of the year 9999 */

/* Each option after the format overrides a setting that would run a program or change a count. */
static const char *const log_words[] = {
    "log",
    "--stdin",
    "--no-walk=unsorted",
    "--numstat",
    "-z",
    "--format=%H %P%x00%ct%x00%an%x00%ae%x00%aN%x00%aE%x00%s",
    "--no-ext-diff",
    "--no-textconv",
    "--no-show-signature",
    "--no-notes",
    "--no-color",
    "--encoding=UTF-8",
    "--root",
    "--find-renames",
    "-l1000",
    "--diff-algorithm=myers",
    "--ignore-submodules=none",
    "--no-relative",
    "-O/dev/null",
    "--",
    NULL,
};

/* What the next NUL ends. */
typedef enum log_field {
    FIELD_LINEAGE_OR_FILE,
    FIELD_TIME,
    FIELD_SIGNER_NAME,
    FIELD_SIGNER_EMAIL,
    FIELD_AUTHOR_NAME,
    FIELD_AUTHOR_EMAIL,
    FIELD_SUBJECT,
    FIELD_OLD_PATH,
    FIELD_NEW_PATH,
} log_field;

typedef struct log_reader {
    history_taker *take;
    void *context;
    bool declined;
    size_t taken;
    log_field expected;
    history_commit commit;
    oa_arena commit_arena;
    oa_buf field;
    oa_buf complaint;
} log_reader;

static void hand_over(log_reader *self)
{
    if (self->commit.sha.ptr && !self->declined) {
        self->declined = !self->take(self->context, &self->commit);
        self->taken++;
    }
    self->commit = (history_commit){0};
    oa_arena_reset(&self->commit_arena);
}

static log_field begin_commit(log_reader *self, oa_str text)
{
    hand_over(self);
    oa_str parents = self->commit.lineage = oa_str_copy(&self->commit_arena, oa_str_trim(text));
    oa_str_split(&parents, ' ', &self->commit.sha);
    self->commit.is_merge = parents.ptr && memchr(parents.ptr, ' ', parents.len);
    return FIELD_TIME;
}

static int64_t number_or_zero(oa_str text)
{
    int64_t number;
    return oa_str_to_int(oa_str_trim(text), &number) ? number : 0;
}

/* "ADDED\tREMOVED\tPATH". A rename has no path here, and its two follow. */
static log_field add_file(log_reader *self, oa_str text)
{
    oa_str added = {0}, removed = {0};
    oa_str_split(&text, '\t', &added);
    oa_str_split(&text, '\t', &removed);
    *OA_PUSH(&self->commit_arena, &self->commit) = (history_file){
        .path = oa_str_copy(&self->commit_arena, text),
        .added = number_or_zero(added),
        .removed = number_or_zero(removed),
    };
    return text.len > 0 ? FIELD_LINEAGE_OR_FILE : FIELD_OLD_PATH;
}

static log_field keep(log_reader *self, oa_str text, oa_str *place, log_field next)
{
    *place = oa_str_copy(&self->commit_arena, text);
    return next;
}

static log_field read_field(log_reader *self, oa_str text)
{
    history_commit *commit = &self->commit;
    switch (self->expected) {
    case FIELD_TIME:
        commit->committed_at = MIN(MAX(number_or_zero(text), 0), LAST_SECOND) * MS_PER_SECOND;
        return FIELD_SIGNER_NAME;
    case FIELD_SIGNER_NAME:
        return keep(self, text, &commit->signer.name, FIELD_SIGNER_EMAIL);
    case FIELD_SIGNER_EMAIL:
        return keep(self, text, &commit->signer.email, FIELD_AUTHOR_NAME);
    case FIELD_AUTHOR_NAME:
        return keep(self, text, &commit->author.name, FIELD_AUTHOR_EMAIL);
    case FIELD_AUTHOR_EMAIL:
        return keep(self, text, &commit->author.email, FIELD_SUBJECT);
    case FIELD_SUBJECT:
        return keep(self, text, &commit->subject, FIELD_LINEAGE_OR_FILE);
    case FIELD_OLD_PATH:
        return FIELD_NEW_PATH;
    case FIELD_NEW_PATH:
        return keep(self, text, &commit->items[commit->count - 1].path, FIELD_LINEAGE_OR_FILE);
    default:
        return memchr(text.ptr, '\t', text.len) ? add_file(self, text) : begin_commit(self, text);
    }
}

static void read_output(log_reader *self, oa_str rest)
{
    for (oa_str piece; oa_str_split(&rest, '\0', &piece);) {
        oa_buf_add(&self->field, piece);
        if (!rest.ptr)
            return;
        self->expected = read_field(self, oa_buf_str(&self->field));
        self->field.len = 0;
    }
}

/* Takes a stream out of the poll once it has ended. */
static oa_str receive(struct pollfd *stream, char *chunk)
{
    ssize_t count = stream->revents ? read(stream->fd, chunk, CHUNK) : 0;
    if (stream->revents && count <= 0)
        stream->fd = -1;
    return (oa_str){chunk, count > 0 ? (size_t)count : 0};
}

static bool follow(const history *source, process *git, log_reader *self, oa_error *error)
{
    struct pollfd streams[] = {{.fd = git->out, .events = POLLIN}, {.fd = git->err, .events = POLLIN}};
    char *chunk = oa_arena_alloc(source->arena, CHUNK);
    int64_t heard_at = clock_steady();
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        if (self->declined || (source->stop && *source->stop))
            return oa_fail(error, OA_ERROR_CANCELLED, "the sweep was stopped");
        if (poll(streams, OA_COUNT(streams), STOP_CHECK_MS) > 0) {
            read_output(self, receive(&streams[0], chunk));
            oa_str complaint = receive(&streams[1], chunk);
            if (self->complaint.len < CHUNK)
                oa_buf_add(&self->complaint, complaint);
            heard_at = clock_steady();
        } else if (clock_steady() - heard_at > STALL_MS) {
            return oa_fail(error, OA_ERROR_UNAVAILABLE, "git log said nothing for ten minutes");
        }
    }
    process_wait(git, STALL_MS);
    return true;
}

/* git reads them all before it writes. If it dies first, its own complaint says more than the broken pipe would. */
static void send_ids(process *git, oa_str_list lineages, oa_arena *arena)
{
    oa_buf ids = {.arena = arena};
    for (size_t i = 0; i < lineages.count; i++) {
        oa_str parents = lineages.items[i], sha = {0};
        oa_str_split(&parents, ' ', &sha);
        oa_buf_add(&ids, sha);
        oa_buf_putc(&ids, '\n');
    }
    oa_error ignored;
    process_send(git->in, oa_buf_str(&ids), MS_PER_MINUTE, &ignored);
    close(git->in);
    git->in = -1;
}

bool history_read(const history *self, oa_str_list lineages, history_taker *take, void *context, oa_error *error)
{
    if (lineages.count == 0)
        return true;
    process_command command = history_command(self, log_words);
    process *git =
        process_start(&command, (process_streams){.in = PROCESS_PIPE, .out = PROCESS_PIPE, .err = PROCESS_PIPE}, error);
    if (!git)
        return false;
    log_reader reader = {.take = take, .context = context, .field.arena = self->arena, .complaint.arena = self->arena};
    send_ids(git, lineages, self->arena);
    bool followed = follow(self, git, &reader, error);
    process_exit exit = process_stop(git, 0);
    hand_over(&reader);
    oa_arena_free(&reader.commit_arena);
    if (!followed)
        return false;
    if (exit.status != 0)
        return history_fail(oa_buf_str(&reader.complaint), exit, error);
    return reader.taken == lineages.count ||
           oa_fail(error, OA_ERROR_INTERNAL, "git showed %zu commits of %zu", reader.taken, lineages.count);
}
