/* Collecting findings, each with its line and column. */
#include "engine/workflow/ensemble/reader.h"

#include <stdlib.h>

/* Of each severity. Past it, one more finding says that there are more. */
#define MAX_FINDINGS 1000

/* Suggestions stop here, so that many typos among many steps stay cheap. */
#define MAX_NAMES_COMPARED 100000

#define MAX_QUOTED_BYTES 80

OA_PRINTF(3, 0) static void add(reader *self, ensemble_finding finding, const char *format, va_list arguments)
{
    size_t *count = finding.severity == ENSEMBLE_SEVERITY_ERROR ? &self->error_count : &self->warning_count;
    if (++*count > MAX_FINDINGS + 1)
        return;
    oa_buf message = {.arena = self->arena};
    if (*count > MAX_FINDINGS) {
        finding.code = OA_STR("too_many");
        oa_buf_printf(&message, "only %d findings of this severity are listed", MAX_FINDINGS);
    } else {
        oa_buf_vprintf(&message, format, arguments);
    }
    finding.message = oa_buf_str(&message);
    OA_APPEND(self->arena, &self->findings, finding);
}

static ensemble_finding finding_at(toml_position at, ensemble_severity severity, const char *code)
{
    return (ensemble_finding){.severity = severity, .code = oa_cstr(code), .line = at.line, .column = at.column};
}

void reader_error(reader *self, toml_position at, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(self, finding_at(at, ENSEMBLE_SEVERITY_ERROR, code), format, arguments);
    va_end(arguments);
}

void reader_warn(reader *self, toml_position at, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(self, finding_at(at, ENSEMBLE_SEVERITY_WARNING, code), format, arguments);
    va_end(arguments);
}

void reader_add_violations(reader *self, const oa_json *value, oa_str name, oa_violation_list violations)
{
    toml_document beneath = self->document;
    beneath.root = value;
    for (size_t i = 0; i < violations.count; i++) {
        oa_violation violation = violations.items[i];
        oa_str path = oa_str_format(self->arena, "%.*s%.*s", OA_STR_ARG(name), OA_STR_ARG(violation.path));
        reader_error(self, toml_place_at(&beneath, violation.path).value, "invalid_value", "%s %.*s",
                     reader_quote(self, path), OA_STR_ARG(violation.message));
    }
}

size_t reader_look_up(reader *self, toml_position at, const char *kind, ensemble_names names, oa_str name)
{
    size_t index = ensemble_names_find(names, name);
    if (index != ENSEMBLE_NONE)
        return index;
    oa_str nearest = self->names_compared < MAX_NAMES_COMPARED ? ensemble_names_nearest(names, name) : (oa_str){0};
    self->names_compared += names.count;
    reader_error(self, at, oa_str_format(self->arena, "unknown_%s", kind).ptr, "there is no %s %s%s", kind,
                 reader_quote(self, name), reader_suggestion(self, nearest));
    return ENSEMBLE_NONE;
}

const char *reader_quote(reader *self, oa_str text)
{
    oa_buf quoted = {.arena = self->arena};
    oa_json_write_string(&quoted, oa_utf8_truncate(text, MAX_QUOTED_BYTES));
    oa_buf_puts(&quoted, text.len > MAX_QUOTED_BYTES ? "..." : "");
    return oa_buf_str(&quoted).ptr;
}

const char *reader_suggestion(reader *self, oa_str nearest)
{
    return nearest.ptr ? oa_str_format(self->arena, "; did you mean %s?", reader_quote(self, nearest)).ptr : "";
}

toml_position reader_at(const reader *self, const oa_json *value)
{
    return toml_place_of(&self->document, value).value;
}

toml_position reader_at_key(const reader *self, const oa_json *value)
{
    return toml_place_of(&self->document, value).key;
}

/* The source from `at` on. */
static oa_str source_from(const reader *self, toml_position at)
{
    oa_str rest = oa_str_skip_bom(self->flow->source);
    oa_str line;
    for (int i = 1; i < at.line; i++)
        oa_str_split(&rest, '\n', &line);
    for (int i = 1; i < at.column; i++)
        rest = oa_str_slice(rest, oa_utf8_char_length(rest), rest.len);
    return rest;
}

toml_position reader_at_part(const reader *self, const oa_json *string, oa_str part)
{
    toml_position at = reader_at(self, string);
    if (self->error_count > MAX_FINDINGS)
        return at;
    oa_str rest = source_from(self, at);
    const char *found = memmem(rest.ptr, rest.len, part.ptr, part.len);
    if (!found) /* it is spelled with escapes */
        return at;
    rest.len = (size_t)(found - rest.ptr);
    oa_str line;
    while (oa_str_split(&rest, '\n', &line) && rest.ptr)
        at = (toml_position){.line = at.line + 1, .column = 1};
    at.column += (int)oa_utf8_count(line);
    return at;
}

static int compare_findings(const void *a, const void *b)
{
    const ensemble_finding *left = a;
    const ensemble_finding *right = b;
    if (left->line != right->line)
        return left->line < right->line ? -1 : 1;
    if (left->column != right->column)
        return left->column < right->column ? -1 : 1;
    return oa_str_compare(left->message, right->message);
}

ensemble_findings reader_finish(reader *self)
{
    ensemble_findings *all = &self->findings;
    if (all->count < 2)
        return *all;
    qsort(all->items, all->count, sizeof *all->items, compare_findings);
    size_t kept = 1;
    for (size_t i = 1; i < all->count; i++)
        if (compare_findings(&all->items[kept - 1], &all->items[i]) != 0)
            all->items[kept++] = all->items[i];
    all->count = kept;
    return *all;
}
