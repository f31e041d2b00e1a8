#include "tools/conifer/display.h"

#include "engine/text/text.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define COLUMN_GAP 2

static bool takes_colour(FILE *stream)
{
    return oa_cstr(getenv("NO_COLOR")).len == 0 && !oa_str_is(oa_cstr(getenv("TERM")), "dumb") &&
           isatty(fileno(stream));
}

static void put_text(FILE *stream, display_style style, oa_str safe)
{
    if (style != DISPLAY_PLAIN && takes_colour(stream))
        fprintf(stream, "\033[%dm%s\033[m", style, safe.ptr);
    else
        fputs(safe.ptr, stream);
}

static void put_line(FILE *stream, display_style style, oa_str safe)
{
    put_text(stream, style, safe);
    fputc('\n', stream);
}

void display_line(FILE *stream, display_style style, const char *format, ...)
{
    oa_arena arena = {0};
    oa_buf text = {.arena = &arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    put_line(stream, style, text_for_log(oa_buf_str(&text), &arena));
    fflush(stream);
    oa_arena_free(&arena);
}

void display_span(FILE *stream, display_style style, oa_str text)
{
    oa_arena arena = {0};
    put_text(stream, style, text_for_log(text, &arena));
    oa_arena_free(&arena);
}

void display_text(FILE *stream, oa_str text)
{
    oa_arena arena = {0};
    fputs(text_for_terminal(text, &arena).ptr, stream);
    if (text.len > 0 && !oa_str_ends_with(text, "\n"))
        fputc('\n', stream);
    fflush(stream);
    oa_arena_free(&arena);
}

static display_style style_of_diff_line(oa_str line, bool in_hunks)
{
    if (!in_hunks)
        return DISPLAY_BOLD;
    if (oa_str_starts_with(line, "@@"))
        return DISPLAY_CYAN;
    if (oa_str_starts_with(line, "+"))
        return DISPLAY_GREEN;
    return oa_str_starts_with(line, "-") ? DISPLAY_RED : DISPLAY_PLAIN;
}

void display_diff(FILE *stream, oa_str diff)
{
    oa_arena arena = {0};
    bool in_hunks = false;
    for (oa_str line; diff.len > 0 && oa_str_split(&diff, '\n', &line); oa_arena_reset(&arena)) {
        in_hunks |= oa_str_starts_with(line, "@@");
        put_line(stream, style_of_diff_line(line, in_hunks), text_for_terminal(line, &arena));
    }
    fflush(stream);
    oa_arena_free(&arena);
}

oa_str display_gist(oa_str text, size_t limit, oa_arena *arena)
{
    oa_str kept = text_for_log(oa_utf8_truncate(text, limit), arena);
    return text.len > limit ? oa_str_format(arena, "%s…", kept.ptr) : kept;
}

oa_str display_join(oa_str_list words, const char *separator, oa_arena *arena)
{
    oa_buf joined = {.arena = arena};
    for (size_t i = 0; i < words.count; i++) {
        oa_buf_puts(&joined, i > 0 ? separator : "");
        oa_buf_add(&joined, words.items[i]);
    }
    return oa_buf_str(&joined);
}

oa_str display_time(int64_t seconds, oa_arena *arena)
{
    char text[64];
    struct tm local;
    if (!localtime_r(&(time_t){seconds}, &local))
        return (oa_str){0};
    return oa_str_copy(arena, (oa_str){text, strftime(text, sizeof text, "%Y-%m-%d %H:%M", &local)});
}

void display_add_row(display_table *table, const oa_str *cells, size_t count)
{
    oa_str_list row = {0};
    for (size_t i = 0; i < count; i++)
        OA_APPEND(table->arena, &row, text_for_log(cells[i], table->arena));
    OA_APPEND(table->arena, table, row);
}

static size_t *measure_columns(const display_table *table)
{
    size_t *widths = OA_NEW_ARRAY(table->arena, size_t, table->items[0].count);
    for (size_t row = 0; row < table->count; row++) {
        for (size_t column = 0; column < table->items[row].count; column++) {
            size_t width = oa_utf8_count(table->items[row].items[column]);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    return widths;
}

void display_print_table(const display_table *table, const char *when_empty)
{
    if (table->count < 2) {
        cli_note("%s\n", when_empty);
        return;
    }
    const size_t *widths = measure_columns(table);
    for (size_t row = 0; row < table->count; row++) {
        oa_buf line = {.arena = table->arena};
        for (size_t column = 0; column < table->items[row].count; column++) {
            oa_str cell = table->items[row].items[column];
            oa_buf_printf(&line, "%s%*s", cell.ptr, (int)(widths[column] - oa_utf8_count(cell) + COLUMN_GAP), "");
        }
        while (line.len > 0 && line.data[line.len - 1] == ' ')
            line.len--;
        put_line(stdout, row == 0 ? DISPLAY_BOLD : DISPLAY_PLAIN, oa_buf_str(&line));
    }
    fflush(stdout);
}
