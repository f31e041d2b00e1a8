/* From a predicate back to words. */
#include "engine/archive/query/reader.h"
#include "engine/base/timestamp.h"

#include <ctype.h>

static void write_predicate(oa_buf *out, const query_predicate *predicate);

static bool needs_quotes(oa_str value)
{
    for (size_t i = 0; i < value.len; i++)
        if (!isalnum((unsigned char)value.ptr[i]) && !strchr("_-.:/*", value.ptr[i]))
            return true;
    return oa_str_starts_with(value, ":");
}

static void write_quoted(oa_buf *out, oa_str value)
{
    oa_buf_putc(out, '"');
    for (size_t i = 0; i < value.len; i++) {
        query_reader at = {.text = value, .at = i};
        if (value.ptr[i] == '\\' || (!query_at_gap(&at) && query_at_quote(&at)))
            oa_buf_putc(out, '\\');
        oa_buf_putc(out, value.ptr[i]);
    }
    oa_buf_putc(out, '"');
}

static void write_value(oa_buf *out, oa_str value)
{
    if (needs_quotes(value))
        write_quoted(out, value);
    else
        oa_buf_add(out, value);
}

oa_str query_quote(oa_str value, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    write_value(&text, value);
    return oa_buf_str(&text);
}

static void write_comparison(oa_buf *out, const search_query_field_predicate_ast *comparison)
{
    oa_buf_add(out, comparison->field);
    if (comparison->op == QUERY_OP(EQ) || query_field_of(comparison)->op)
        oa_buf_putc(out, ':');
    else
        oa_buf_printf(out, " %s ", search_query_field_predicate_ast_op_name(comparison->op).ptr);
    bool has_several = comparison->values.count > 1;
    for (size_t i = 0; i < comparison->values.count; i++) {
        oa_buf_puts(out, i > 0 ? "|" : has_several ? "(" : "");
        write_value(out, comparison->values.items[i]);
    }
    oa_buf_puts(out, has_several ? ")" : "");
}

static void write_operand(oa_buf *out, const query_predicate *operand)
{
    bool is_group = operand->which == QUERY_IS_JUNCTION;
    oa_buf_puts(out, is_group ? "(" : "");
    write_predicate(out, operand);
    oa_buf_puts(out, is_group ? ")" : "");
}

static void write_junction(oa_buf *out, const search_query_bool_predicate_ast *junction)
{
    for (size_t i = 0; i < junction->children.count; i++) {
        oa_buf_puts(out, i == 0 ? "" : junction->kind == QUERY_OR ? " OR " : " AND ");
        write_operand(out, &junction->children.items[i]);
    }
}

static void write_sequence(oa_buf *out, const search_query_sequence_predicate_ast *sequence)
{
    oa_buf_puts(out, "seq(");
    write_predicate(out, &sequence->steps.items[0]);
    for (size_t i = 1; i < sequence->steps.count; i++) {
        const search_query_sequence_constraint_ast *link = &sequence->constraints.items[i - 1];
        if (link->kind == QUERY_LINK(WITHIN))
            oa_buf_printf(out, " ->[within:%s] ", duration_format(link->within_ms.value, out->arena).ptr);
        else
            oa_buf_puts(out, link->kind == QUERY_LINK(NEXT) ? " ->[next] " : " -> ");
        write_predicate(out, &sequence->steps.items[i]);
    }
    oa_buf_putc(out, ')');
}

static void write_predicate(oa_buf *out, const query_predicate *predicate)
{
    switch (predicate->which) {
    case QUERY_IS(FIELD):
        write_comparison(out, &predicate->field);
        break;
    case QUERY_IS(NOT):
        oa_buf_puts(out, "NOT ");
        write_operand(out, predicate->not_.child);
        break;
    case QUERY_IS(EXISTS):
        oa_buf_printf(out, "exists %s(", query_source_of(predicate->exists->unit)->singular);
        write_predicate(out, &predicate->exists->child);
        oa_buf_putc(out, ')');
        break;
    case QUERY_IS(SEQUENCE):
        write_sequence(out, &predicate->sequence);
        break;
    case QUERY_IS(FTS):
        oa_buf_putc(out, '~');
        write_value(out, predicate->fts.text);
        break;
    case QUERY_IS(SEMANTIC):
        oa_buf_puts(out, "semantic:");
        write_quoted(out, predicate->semantic.text);
        break;
    case QUERY_IS(LINEAGE):
        oa_buf_puts(out, "lineage:");
        write_value(out,
                    oa_str_format(out->arena, QUERY_ID_MARK "%.*s", OA_STR_ARG(predicate->lineage.seed_session_id)));
        break;
    default:
        write_junction(out, &predicate->query_bool_predicate_ast);
    }
}

oa_str query_describe(const query_predicate *predicate, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    if (predicate)
        write_predicate(&text, predicate);
    return oa_buf_str(&text);
}
