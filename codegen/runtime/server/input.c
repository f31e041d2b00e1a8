/* Finding values in a request. */
#include "input.h"

#include "percent.h"

/* "name=value", or "name" alone with an empty value. */
static oa_pair split_pair(oa_str text)
{
    oa_pair pair = {.value = text};
    oa_str_split(&pair.value, '=', &pair.name);
    if (!pair.value.ptr)
        pair.value = OA_STR("");
    return pair;
}

oa_pair_list oa_query_parse(oa_str query, oa_arena *arena)
{
    oa_pair_list pairs = {0};
    for (oa_str piece; oa_str_split(&query, '&', &piece);) {
        if (piece.len == 0)
            continue;
        oa_pair raw = split_pair(piece);
        OA_APPEND(arena, &pairs,
                  (oa_pair){oa_percent_decode(raw.name, true, arena), oa_percent_decode(raw.value, true, arena)});
    }
    return pairs;
}

void oa_input_join_query(oa_input *input, const char *name)
{
    oa_pair_list others = {0};
    oa_buf joined = {.arena = input->arena};
    for (size_t i = 0; i < input->query.count; i++) {
        const oa_pair *pair = &input->query.items[i];
        if (!oa_str_is(pair->name, name)) {
            OA_APPEND(input->arena, &others, *pair);
            continue;
        }
        oa_buf_puts(&joined, joined.len > 0 ? "," : "");
        oa_buf_add(&joined, pair->value);
    }
    if (others.count < input->query.count)
        OA_APPEND(input->arena, &others, (oa_pair){oa_cstr(name), oa_buf_str(&joined)});
    input->query = others;
}

oa_str oa_input_path_value(const oa_input *input, oa_str name)
{
    for (size_t i = 0; i < input->path_values.count; i++)
        if (oa_str_equal(input->path_values.items[i].name, name))
            return input->path_values.items[i].value;
    return (oa_str){0};
}

oa_str oa_input_query(const oa_input *input, oa_str name)
{
    for (size_t i = 0; i < input->query.count; i++)
        if (oa_str_equal(input->query.items[i].name, name))
            return input->query.items[i].value;
    return (oa_str){0};
}

oa_str oa_input_header(const oa_input *input, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < input->headers.count; i++)
        if (input->headers.items[i].name.len == length && oa_str_is_nocase(input->headers.items[i].name, name))
            return input->headers.items[i].value;
    return (oa_str){0};
}

static oa_str without_quotes(oa_str text)
{
    bool quoted = text.len >= 2 && text.ptr[0] == '"' && text.ptr[text.len - 1] == '"';
    return quoted ? oa_str_slice(text, 1, text.len - 1) : text;
}

oa_str oa_input_cookie(const oa_input *input, oa_str name)
{
    for (size_t i = 0; i < input->headers.count; i++) {
        if (!oa_str_is_nocase(input->headers.items[i].name, "Cookie"))
            continue;
        for (oa_str rest = input->headers.items[i].value, piece; oa_str_split(&rest, ';', &piece);) {
            oa_pair cookie = split_pair(piece);
            if (oa_str_equal(oa_str_trim(cookie.name), name))
                return oa_str_copy(input->arena, without_quotes(oa_str_trim(cookie.value)));
        }
    }
    return (oa_str){0};
}

bool oa_header_has(oa_str header, const char *word)
{
    for (oa_str piece; oa_str_split(&header, ',', &piece);)
        if (oa_str_is_nocase(oa_str_trim(piece), word))
            return true;
    return false;
}
