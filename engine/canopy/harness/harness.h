/* A harness is a coding agent that canopy can run. Its adapter says how to start it, and reads what it prints. */
#ifndef ENGINE_CANOPY_HARNESS_HARNESS_H
#define ENGINE_CANOPY_HARNESS_HARNESS_H

#include "canopy_types.h"
#include "engine/base/words.h"
#include "host_types.h"

/* A leg's HOME. It lies in the sandbox's own memory, wherever the leg works. */
#define HARNESS_HOME "/dev/shm/home"

typedef struct harness_job {
    const char *program;
    oa_str goal;
    oa_str model; /* may be absent */
    oa_str proxy_url;
    oa_str token;
} harness_job;

/* What one leg has printed so far. Start one with `on_event` and `context`, and end it with harness_reader_free(). */
typedef struct harness_reader {
    void (*on_event)(void *context, const host_turn_event *event); /* never `start`, `answer` or `aborted` */
    void *context;
    oa_str answer;  /* set once the agent says that it is done */
    oa_str failure; /* set once it says that it has failed */
    oa_str last_message;
    struct {
        OA_LIST_OF(oa_json_entry);
    } open_calls; /* by id, each with its tool's name */
    oa_arena arena;
} harness_reader;

typedef struct harness {
    canopy_harness_id id;
    const char *name;
    const char *program;
    const char *install; /* NULL for the one that is this very program */
    canopy_harness_dialect dialect;
    void (*compose)(const harness_job *job, word_list *argv, word_list *env);
    void (*read)(harness_reader *reader, const oa_json *line, oa_arena *arena);
} harness;

extern const harness claude_code_harness;
extern const harness codex_harness;
extern const harness conifer_harness;

const harness *harness_of(canopy_harness_id id);

/* The real path of its program: `chosen` if that is given, else the one in PATH. OA_ERROR_NOT_FOUND says how to get it.
 */
const char *harness_locate(const harness *self, oa_str chosen, oa_arena *arena, oa_error *error);

/* The real path of a program in PATH, or NULL. */
const char *harness_find_in_path(const char *name, oa_arena *arena);

/* The rows of hostHarnesses. */
oa_json_list harness_list(oa_arena *arena);

/* Codex ignores OPENAI_BASE_URL, so these options name the proxy. It reads its token from OPENAI_API_KEY. */
void codex_point_at_proxy(word_list *argv, oa_str proxy_url, bool has_budget);

/* For the adapters. Text is copied. */
void harness_keep(harness_reader *self, oa_str *member, oa_str text);
void harness_send_call(harness_reader *self, oa_str id, oa_str name, const oa_json *args);
void harness_send_result(harness_reader *self, oa_str id, bool ok, oa_str output, oa_arena *arena);
bool harness_has_call(const harness_reader *self, oa_str id);
void harness_reader_free(harness_reader *self);

#endif
