/* JSON Schema's regular expressions, on PCRE2. */
#include "oa/type.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* The options that bring PCRE2 closest to ECMA-262. */
#define ECMA_OPTIONS (PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS)

/* Bounds backtracking, at a few tens of milliseconds and 32 MiB. */
#define MATCH_LIMIT 5000000
#define HEAP_LIMIT_KIB 32768

/* ECMA-262 takes a general category by its long name too; PCRE2 only by its letter. */
static oa_str shorten_categories(oa_str source, oa_arena *arena)
{
    static const char *const names[][2] = {
        {"{Letter}", "{L}"},    {"{Lowercase_Letter}", "{Ll}"}, {"{Uppercase_Letter}", "{Lu}"}, {"{Mark}", "{M}"},
        {"{Number}", "{N}"},    {"{Decimal_Number}", "{Nd}"},   {"{Punctuation}", "{P}"},       {"{Symbol}", "{S}"},
        {"{Separator}", "{Z}"},
    };
    oa_buf out = {.arena = arena};
    while (source.len > 0) {
        size_t taken = source.ptr[0] == '\\' ? 2 : 1;
        oa_str token = oa_str_slice(source, 0, taken);
        oa_buf_add(&out, token);
        source = oa_str_slice(source, taken, source.len);
        for (size_t i = 0; i < OA_COUNT(names) && oa_str_is_nocase(token, "\\p"); i++) {
            if (oa_str_starts_with(source, names[i][0])) {
                oa_buf_puts(&out, names[i][1]);
                source = oa_str_slice(source, strlen(names[i][0]), source.len);
                break;
            }
        }
    }
    return oa_buf_str(&out);
}

bool oa_pattern_compile(oa_pattern *pattern, oa_error *error)
{
    if (__atomic_load_n(&pattern->compiled, __ATOMIC_ACQUIRE))
        return true;

    oa_arena scratch = {0};
    oa_str source = shorten_categories(pattern->source, &scratch);
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source.ptr, source.len, ECMA_OPTIONS, &cause, &offset, NULL);
    oa_arena_free(&scratch);
    if (!code) {
        PCRE2_UCHAR text[160];
        pcre2_get_error_message(cause, text, sizeof text);
        return oa_fail(error, OA_ERROR_INVALID, "%s at offset %zu", (const char *)text, (size_t)offset);
    }

    /* Threads may race to compile; the first one's result is kept. */
    void *none = NULL;
    if (!__atomic_compare_exchange_n(&pattern->compiled, &none, code, false, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
        pcre2_code_free(code);
    return true;
}

void oa_pattern_release(oa_pattern *pattern)
{
    pcre2_code_free(pattern->compiled);
    pattern->compiled = NULL;
}

bool oa_pattern_matches(oa_pattern *pattern, oa_str text)
{
    oa_error error;
    if (!oa_pattern_compile(pattern, &error))
        return false;

    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    pcre2_set_match_limit(limits, MATCH_LIMIT);
    pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);
    const pcre2_code *code = __atomic_load_n(&pattern->compiled, __ATOMIC_ACQUIRE);
    int found = pcre2_match(code, (PCRE2_SPTR)(text.ptr ? text.ptr : ""), text.len, 0, 0, match, limits);
    pcre2_match_data_free(match);
    pcre2_match_context_free(limits);
    return found >= 0;
}
