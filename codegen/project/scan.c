/* Finds handlers in C source. It takes no compiler to see `NAME(NAME_call *call) {` outside comments and strings. */
#include "codegen/project/project.h"
#include "oa/file.h"

#include <ctype.h>

typedef struct token {
    oa_str text;
    uint32_t line;
} token;

typedef struct token_list {
    OA_LIST_OF(token);
} token_list;

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static const char *end_of_literal(const char *start)
{
    const char *next = start + 1;
    while (*next && *next != *start && *next != '\n')
        next += next[0] == '\\' && next[1] ? 2 : 1;
    return *next ? next + 1 : next;
}

/* The end of the comment, literal, word or other byte at `start`. */
static const char *end_of_token(const char *start)
{
    if (start[0] == '/' && start[1] == '/')
        return strchrnul(start, '\n');
    if (start[0] == '/' && start[1] == '*') {
        const char *close = strstr(start + 2, "*/");
        return close ? close + 2 : strchr(start, '\0');
    }
    if (*start == '"' || *start == '\'')
        return end_of_literal(start);
    const char *end = start + 1;
    while (is_word_byte(*start) && is_word_byte(*end))
        end++;
    return end;
}

static token_list tokenize(const char *text, oa_arena *arena)
{
    token_list tokens = {0};
    uint32_t line = 1;
    while (*text) {
        oa_str piece = {text, (size_t)(end_of_token(text) - text)};
        bool is_comment = piece.len > 1 && *text == '/';
        if (!is_comment && !isspace((unsigned char)*text))
            OA_APPEND(arena, &tokens, {piece, line});
        for (; text < piece.ptr + piece.len; text++)
            line += *text == '\n';
    }
    return tokens;
}

/* How many tokens the head of a handler's definition takes at `at`, up to its brace; 0 if there is none. */
static size_t match_head(const token *at, const token *end)
{
    if (end - at < 6 || !oa_str_is(at[1].text, "(") || !oa_str_ends_with(at[2].text, "_call") ||
        !oa_str_equal(at[0].text, oa_str_slice(at[2].text, 0, at[2].text.len - strlen("_call"))))
        return 0;
    const token *next = at + 3;
    while (next < end && (oa_str_is(next->text, "*") || is_word_byte(*next->text.ptr)))
        next++;
    return end - next > 1 && oa_str_is(next[0].text, ")") && oa_str_is(next[1].text, "{") ? (size_t)(next + 2 - at) : 0;
}

static void scan_file(project *self, const char *path)
{
    position at = sources_start_of(self->sources, path);
    oa_str text;
    oa_error error;
    if (!oa_file_read(path, SOURCES_MAX_FILE_SIZE, self->arena, &text, &error)) {
        sources_error_at(self->sources, at, "%s", error.message);
        return;
    }
    oa_arena scratch = {0};
    token_list tokens = tokenize(text.ptr, &scratch);
    for (size_t i = 0; i < tokens.count; i++) {
        size_t body = i + match_head(&tokens.items[i], tokens.items + tokens.count);
        if (body == i)
            continue;
        at.line = tokens.items[i].line;
        project_handler *handler = OA_NEW(self->arena, project_handler);
        *handler = (project_handler){
            .name = oa_str_copy(self->arena, tokens.items[i].text).ptr,
            .at = at,
            .is_skeleton = body + 1 < tokens.count && oa_str_is(tokens.items[body + 1].text, "oa_not_implemented"),
        };
        OA_APPEND(self->arena, &self->handlers, handler);
        table_add(&self->handlers_by_name, NULL, oa_cstr(handler->name), handler);
    }
    oa_arena_free(&scratch);
}

void handlers_find(project *self)
{
    oa_str_list paths = project_find_files(self, "handlers", ".c");
    for (size_t i = 0; i < paths.count; i++)
        scan_file(self, paths.items[i].ptr);
}
