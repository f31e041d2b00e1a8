#include "engine/recorder/redact.h"

#include "engine/recorder/patterns.h"
#include "engine/recorder/unescape.h"
#include "oa/buf.h"
#include "oa/file.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>
#include <stdlib.h>

#define MAX_FILE_BYTES 65536
#define MAX_ESCAPE_LEVELS 4
#define SHORTEST_KNOWN_SECRET 8 /* a shorter one would be found inside ordinary words */

typedef struct rule {
    pcre2_code *code;
    secret_pattern pattern;
} rule;

struct redact_rules {
    oa_arena arena;
    OA_LIST_OF(rule);
};

struct redactor {
    const redact_rules *built_in;
    redact_rules own;
    oa_error fault; /* in the user's patterns */
    oa_str_list secrets;
    pcre2_match_data *match;
    oa_arena scratch;
};

typedef struct span {
    size_t start;
    size_t end;
} span;

typedef struct span_list {
    OA_LIST_OF(span);
} span_list;

static bool add_rule(redact_rules *rules, oa_str regex, uint32_t options, secret_pattern pattern, oa_error *error)
{
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)regex.ptr, regex.len, options, &status, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[128];
        pcre2_get_error_message(status, reason, sizeof reason);
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "%s", (const char *)reason);
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    OA_APPEND(&rules->arena, rules, (rule){.code = code, .pattern = pattern});
    return true;
}

static void clear_rules(redact_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        pcre2_code_free(rules->items[i].code);
    oa_arena_free(&rules->arena);
}

redact_rules *redact_rules_new(oa_error *error)
{
    redact_rules *rules = calloc(1, sizeof *rules);
    if (!rules)
        abort();
    size_t count;
    const secret_pattern *patterns = secret_patterns(&count);
    for (size_t i = 0; i < count; i++) {
        if (!add_rule(rules, oa_cstr(patterns[i].regex), 0, patterns[i], error)) {
            redact_rules_free(rules);
            return NULL;
        }
    }
    return rules;
}

void redact_rules_free(redact_rules *rules)
{
    if (rules)
        clear_rules(rules);
    free(rules);
}

/* Taken for a part of the pattern, a comment would keep it from ever matching, and the secret would be stored. */
static bool may_end_in_comment(oa_str line)
{
    for (size_t i = 1; i + 1 < line.len; i++)
        if (line.ptr[i] == '#' && isblank((unsigned char)line.ptr[i - 1]) && isblank((unsigned char)line.ptr[i + 1]))
            return !oa_str_starts_with(line, "(?x)");
    return false;
}

static bool add_own_rule(redactor *self, oa_str line, oa_error *error)
{
    if (may_end_in_comment(line))
        return oa_fail(error, OA_ERROR_INVALID, "give a comment a line of its own, or write \\# to match a #");
    return add_rule(&self->own, line, PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, (secret_pattern){0}, error);
}

static bool load_own_rules(redactor *self, const char *home, oa_error *error)
{
    const char *path = oa_str_format(&self->scratch, "%s/" REDACT_FILE, home).ptr;
    oa_str text, line;
    if (!oa_file_read_text(path, MAX_FILE_BYTES, &self->scratch, &text, error))
        return error->kind == OA_ERROR_NOT_FOUND;
    for (int number = 1; oa_str_split(&text, '\n', &line); number++) {
        line = oa_str_trim(line);
        if (line.len > 0 && line.ptr[0] != '#' && !add_own_rule(self, line, error))
            return oa_fail_context(error, "%s:%d", path, number);
    }
    return true;
}

redactor *redactor_new(const redact_rules *rules, const char *home, oa_str_list secrets)
{
    redactor *self = calloc(1, sizeof *self);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!self || !match)
        abort();
    *self = (redactor){.built_in = rules, .secrets = secrets, .match = match};
    oa_error error;
    if (!load_own_rules(self, home, &error))
        oa_error_set(&self->fault, OA_ERROR_UNAVAILABLE, "secrets cannot be redacted: %s", error.message);
    return self;
}

void redactor_free(redactor *self)
{
    clear_rules(&self->own);
    pcre2_match_data_free(self->match);
    oa_arena_free(&self->scratch);
    free(self);
}

bool redactor_is_whole(const redactor *self, oa_error *error)
{
    if (self->fault.kind != OA_ERROR_NONE)
        *error = self->fault;
    return self->fault.kind == OA_ERROR_NONE;
}

static bool find_by_rule(redactor *self, const rule *sought, oa_str text, span_list *found)
{
    const secret_pattern *pattern = &sought->pattern;
    if (pattern->only_with && !memmem(text.ptr, text.len, pattern->only_with, strlen(pattern->only_with)))
        return true;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(self->match);
    for (size_t from = 0; from < text.len; from = ends[1]) {
        int status = pcre2_match(sought->code, (PCRE2_SPTR)text.ptr, text.len, from,
                                 PCRE2_NOTEMPTY | PCRE2_NO_UTF_CHECK, self->match, NULL);
        if (status < 0)
            return status == PCRE2_ERROR_NOMATCH;
        if (!pattern->confirm || pattern->confirm(oa_str_slice(text, ends[0], ends[1])))
            OA_APPEND(&self->scratch, found, (span){ends[0], ends[1]});
    }
    return true;
}

static bool find_by_rules(redactor *self, const redact_rules *rules, oa_str text, span_list *found)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (!find_by_rule(self, &rules->items[i], text, found))
            return false;
    }
    return true;
}

static void find_known(redactor *self, oa_str secret, oa_str text, span_list *found)
{
    const char *hit;
    for (size_t from = 0; (hit = memmem(text.ptr + from, text.len - from, secret.ptr, secret.len));) {
        from = (size_t)(hit - text.ptr) + secret.len;
        OA_APPEND(&self->scratch, found, (span){from - secret.len, from});
    }
}

static bool find_as_spelled(redactor *self, oa_str text, span_list *found)
{
    for (size_t i = 0; i < self->secrets.count; i++) {
        if (self->secrets.items[i].len >= SHORTEST_KNOWN_SECRET)
            find_known(self, self->secrets.items[i], text, found);
    }
    return (text.len < PATTERNS_SHORTEST_TEXT || find_by_rules(self, self->built_in, text, found)) &&
           find_by_rules(self, &self->own, text, found);
}

/* A tool's arguments are JSON inside a string, and may hold more of it, whole or cut short. */
static bool find_secrets(redactor *self, oa_str text, int levels, span_list *found)
{
    unescaped inner;
    if (levels > 0 && unescape(text, &self->scratch, &inner)) {
        if (!find_secrets(self, inner.text, levels - 1, found))
            return false;
        for (size_t i = 0; i < found->count; i++)
            found->items[i] = (span){inner.origins[found->items[i].start], inner.origins[found->items[i].end]};
    }
    return find_as_spelled(self, text, found);
}

static int by_start(const void *a, const void *b)
{
    size_t first = ((const span *)a)->start, second = ((const span *)b)->start;
    return (first > second) - (first < second);
}

static oa_str blot_out(oa_str text, span_list secrets, oa_arena *arena)
{
    qsort(secrets.items, secrets.count, sizeof(span), by_start);
    oa_buf out = {.arena = arena};
    size_t done = 0;
    for (size_t i = 0; i < secrets.count; i++) {
        span secret = secrets.items[i];
        if (i == 0 || secret.start > done) {
            oa_buf_add(&out, oa_str_slice(text, done, secret.start));
            oa_buf_puts(&out, REDACTED);
        }
        done = secret.end > done ? secret.end : done;
    }
    oa_buf_add(&out, oa_str_slice(text, done, text.len));
    return oa_buf_str(&out);
}

bool redact(redactor *self, oa_str *text, oa_arena *arena)
{
    if (text->len == 0)
        return true;
    span_list found = {0};
    oa_arena_reset(&self->scratch);
    if (!find_secrets(self, *text, MAX_ESCAPE_LEVELS, &found))
        return false;
    if (found.count > 0)
        *text = blot_out(*text, found, arena);
    return true;
}
