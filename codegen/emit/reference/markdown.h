/* Writing Markdown. A contract's prose is Markdown already, and keeps its formatting but for HTML. */
#ifndef CODEGEN_EMIT_REFERENCE_MARKDOWN_H
#define CODEGEN_EMIT_REFERENCE_MARKDOWN_H

#include "oa/buf.h"

/* Any text as a code span. */
const char *markdown_code(oa_str text, oa_arena *arena);

/* Prose on one line, for a heading or a table's cell. */
const char *markdown_line(oa_str prose, oa_arena *arena);

/* Prose that goes on from the current line, with its later lines indented. Its headings become bold text. */
void markdown_prose(oa_buf *out, int indent, oa_str prose);

/* Prose between empty lines, if there is any. */
void markdown_paragraph(oa_buf *out, oa_str prose);

/* A heading, to which "#anchor" leads unless that is NULL. */
void markdown_heading(oa_buf *out, int level, const char *anchor, oa_str title);

#endif
