#include "tools/bench/archive/corpus.h"

#include "engine/base/timestamp.h"
#include "oa/file.h"
#include "oa/json.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define SESSION_BYTES 95000
#define PROJECTS 40
#define FIRST_TIME INT64_C(1767225600000)

typedef struct writer {
    corpus *corpus;
    unsigned short random[3];
    oa_str words[CORPUS_WORDS];
    double share_up_to[CORPUS_WORDS];
    int64_t last_block_with[CORPUS_WORDS];
    int64_t time;

    /* Of one session. */
    oa_arena arena;
    oa_buf log;
    const char *session;
    const char *parent;
    int project;
} writer;

/* Syllables, so the more frequent are shorter. The q keeps them apart from the names of tools and folders. */
oa_str corpus_word(size_t rank, oa_arena *arena)
{
    oa_buf word = {.arena = arena};
    for (size_t rest = rank + 1; rest > 0; rest = (rest - 1) / 60)
        oa_buf_printf(&word, "%c%c", "bdfgklmnprst"[(rest - 1) % 12], "aeiou"[(rest - 1) % 60 / 12]);
    oa_buf_putc(&word, 'q');
    return oa_buf_str(&word);
}

static int between(writer *self, int least, int most)
{
    return least + (int)(nrand48(self->random) % (most - least + 1));
}

static size_t draw_rank(writer *self)
{
    double share = erand48(self->random) * self->share_up_to[CORPUS_WORDS - 1];
    size_t low = 0, high = CORPUS_WORDS - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->share_up_to[middle] < share)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The text of the next block, as it stands inside a JSON string. */
static const char *prose(writer *self, int least, int most)
{
    oa_buf text = {.arena = &self->arena};
    int64_t block = ++self->corpus->blocks;
    for (int left = between(self, least, most); left > 0; left--) {
        size_t rank = draw_rank(self);
        self->corpus->blocks_with[rank] += self->last_block_with[rank] != block;
        self->last_block_with[rank] = block;
        oa_buf_add(&text, self->words[rank]);
        oa_buf_puts(&text, left % 12 == 1 ? ".\\n" : " ");
    }
    return oa_buf_str(&text).ptr;
}

static const char *random_id(writer *self)
{
    unsigned parts[4];
    for (size_t i = 0; i < OA_COUNT(parts); i++)
        parts[i] = (unsigned)jrand48(self->random);
    return oa_str_format(&self->arena, "%08x-%04x-%04x-%04x-%04x%08x", parts[0], parts[1] >> 16, parts[1] & 0xffff,
                         parts[2] >> 16, parts[2] & 0xffff, parts[3])
        .ptr;
}

static void begin_line(writer *self, const char *type)
{
    const char *uuid = random_id(self);
    self->time += between(self, 500, 20000);
    oa_buf_printf(&self->log,
                  "{\"parentUuid\":%s,\"isSidechain\":false,\"userType\":\"external\",\"cwd\":\"/home/user/project%d\","
                  "\"sessionId\":\"%s\",\"version\":\"2.1.0\",\"gitBranch\":\"main\",\"type\":\"%s\",\"uuid\":\"%s\","
                  "\"timestamp\":\"%s\",",
                  self->parent, self->project, self->session, type, uuid,
                  timestamp_format(self->time, &self->arena).ptr);
    self->parent = oa_str_format(&self->arena, "\"%s\"", uuid).ptr;
}

/* Each block of a reply is a line, with the reply's id and usage. */
OA_PRINTF(3, 4) static void add_reply_line(writer *self, const char *reply, const char *block, ...)
{
    begin_line(self, "assistant");
    oa_buf_printf(&self->log,
                  "\"requestId\":\"req_%s\",\"message\":{\"id\":\"msg_%s\",\"model\":\"claude-sonnet-4-5\","
                  "\"type\":\"message\",\"role\":\"assistant\",\"usage\":{\"input_tokens\":12,"
                  "\"cache_creation_input_tokens\":840,\"cache_read_input_tokens\":21000,\"output_tokens\":%zu},"
                  "\"content\":[",
                  reply, reply, self->log.len / 500 + 1);
    va_list arguments;
    va_start(arguments, block);
    oa_buf_vprintf(&self->log, block, arguments);
    va_end(arguments);
    oa_buf_puts(&self->log, "]}}\n");
}

static void add_step(writer *self)
{
    const char *reply = random_id(self), *call = random_id(self);
    if (between(self, 0, 2) == 0)
        add_reply_line(self, reply, "{\"type\":\"thinking\",\"thinking\":\"%s\"}", prose(self, 30, 200));
    add_reply_line(self, reply, "{\"type\":\"text\",\"text\":\"%s\"}", prose(self, 10, 80));
    if (between(self, 0, 2) == 0)
        add_reply_line(self, reply,
                       "{\"type\":\"tool_use\",\"id\":\"toolu_%s\",\"name\":\"Write\",\"input\":{"
                       "\"file_path\":\"/home/user/src/file%d.c\",\"content\":\"%s\"}}",
                       call, self->project, prose(self, 40, 300));
    else
        add_reply_line(self, reply,
                       "{\"type\":\"tool_use\",\"id\":\"toolu_%s\",\"name\":\"Bash\",\"input\":{\"command\":\"%s\"}}",
                       call, prose(self, 3, 15));
    begin_line(self, "user");
    oa_buf_printf(&self->log,
                  "\"message\":{\"role\":\"user\",\"content\":[{\"tool_use_id\":\"toolu_%s\",\"type\":\"tool_result\","
                  "\"content\":\"%s\",\"is_error\":false}]},\"toolUseResult\":{\"interrupted\":false}}\n",
                  call, prose(self, 10, 350));
}

static void add_turn(writer *self)
{
    begin_line(self, "user");
    oa_buf_printf(&self->log, "\"message\":{\"role\":\"user\",\"content\":\"%s\"}}\n", prose(self, 8, 80));
    for (int steps = between(self, 1, 4); steps > 0; steps--)
        add_step(self);
    const char *reply = random_id(self);
    add_reply_line(self, reply, "{\"type\":\"text\",\"text\":\"%s\"}", prose(self, 40, 250));
}

static void write_session(writer *self, const char *folder)
{
    oa_arena_reset(&self->arena);
    self->log = (oa_buf){.arena = &self->arena};
    self->session = random_id(self);
    self->parent = "null";
    self->project = between(self, 1, PROJECTS);
    while (self->log.len < SESSION_BYTES)
        add_turn(self);

    oa_error error;
    const char *project = oa_str_format(&self->arena, "%s/-home-user-project%d", folder, self->project).ptr;
    const char *path = oa_str_format(&self->arena, "%s/%s.jsonl", project, self->session).ptr;
    FILE *file = oa_file_make_folders(project, 0700, &error) ? fopen(path, "w") : NULL;
    if (!file || fwrite(self->log.data, self->log.len, 1, file) != 1 || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
    self->corpus->bytes += (int64_t)self->log.len;
    self->corpus->sessions++;
}

void corpus_write(corpus *self, const char *folder, int64_t bytes, unsigned seed)
{
    oa_arena arena = {0};
    writer *out = OA_NEW(&arena, writer);
    memset(self, 0, sizeof *self);
    out->corpus = self;
    out->random[2] = (unsigned short)seed;
    out->time = FIRST_TIME;
    for (size_t rank = 0; rank < CORPUS_WORDS; rank++) {
        out->words[rank] = corpus_word(rank, &arena);
        out->share_up_to[rank] = (rank > 0 ? out->share_up_to[rank - 1] : 0) + 1 / (double)(rank + 1);
    }
    while (self->bytes < bytes)
        write_session(out, folder);
    oa_arena_free(&out->arena);
    oa_arena_free(&arena);
}
