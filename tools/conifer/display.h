/* Laying out text for people. Like cli_print(), none of it lets the text control the terminal. */
#ifndef TOOLS_CONIFER_DISPLAY_H
#define TOOLS_CONIFER_DISPLAY_H

#include "tools/conifer/cli.h"

#include <stdio.h>

/* Each is its own SGR code. */
typedef enum display_style {
    DISPLAY_PLAIN = 0,
    DISPLAY_BOLD = 1,
    DISPLAY_DIM = 2,
    DISPLAY_RED = 31,
    DISPLAY_GREEN = 32,
    DISPLAY_YELLOW = 33,
    DISPLAY_CYAN = 36,
} display_style;

/* Prints exactly one line, so that no argument can forge another. It has colour on a terminal, unless NO_COLOR is set.
 */
OA_PRINTF(3, 4) void display_line(FILE *stream, display_style style, const char *format, ...);

/* Prints a part of such a line. */
void display_span(FILE *stream, display_style style, oa_str text);

/* Prints lines of text, and ends the last if it has no ending. */
void display_text(FILE *stream, oa_str text);

void display_diff(FILE *stream, oa_str diff);

/* At most `limit` bytes of it, and an ellipsis if that is not all. */
oa_str display_gist(oa_str text, size_t limit, oa_arena *arena);

oa_str display_join(oa_str_list words, const char *separator, oa_arena *arena);

/* Seconds since the Unix epoch, as local time to the minute. */
oa_str display_time(int64_t seconds, oa_arena *arena);

/* Start one as `display_table table = {.arena = arena}`. Its first row is the heading. */
typedef struct display_table {
    oa_arena *arena;
    OA_LIST_OF(oa_str_list);
} display_table;

/* Each cell is an oa_str, and may be absent. */
#define display_row(table, ...) \
    display_add_row((table), (const oa_str[]){__VA_ARGS__}, OA_COUNT(((const oa_str[]){__VA_ARGS__})))
void display_add_row(display_table *table, const oa_str *cells, size_t count);

/* To standard output; or, if it has only its heading, `when_empty` to standard error. */
void display_print_table(const display_table *table, const char *when_empty);

#endif
