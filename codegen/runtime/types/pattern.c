/* JSON Schema's regular expressions, on PCRE2. */
#include "oa/type.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* The options that bring PCRE2 closest to ECMA-262. */
#define ECMA_OPTIONS (PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS)

/* Bounds backtracking, at a few tens of milliseconds and 32 MiB. In the pattern, it spares each match a context. */
#define LIMITS "(*LIMIT_MATCH=5000000)(*LIMIT_HEAP=32768)"

/* ECMA-262 takes a general category by its long name too; PCRE2 only by its letter. */
static void shorten_categories(oa_str source, oa_buf *out)
{
    static const char *const names[][2] = {
        {"{Letter}", "{L}"},    {"{Lowercase_Letter}", "{Ll}"}, {"{Uppercase_Letter}", "{Lu}"}, {"{Mark}", "{M}"},
        {"{Number}", "{N}"},    {"{Decimal_Number}", "{Nd}"},   {"{Punctuation}", "{P}"},       {"{Symbol}", "{S}"},
        {"{Separator}", "{Z}"},
    };
    while (source.len > 0) {
        size_t taken = source.ptr[0] == '\\' ? 2 : 1;
        oa_str token = oa_str_slice(source, 0, taken);
        oa_buf_add(out, token);
        source = oa_str_slice(source, taken, source.len);
        for (size_t i = 0; i < OA_COUNT(names) && oa_str_is_nocase(token, "\\p"); i++) {
            if (oa_str_starts_with(source, names[i][0])) {
                oa_buf_puts(out, names[i][1]);
                source = oa_str_slice(source, strlen(names[i][0]), source.len);
                break;
            }
        }
    }
}

bool oa_pattern_compile(oa_pattern *pattern, oa_error *error)
{
    if (__atomic_load_n(&pattern->compiled, __ATOMIC_ACQUIRE))
        return true;

    oa_arena scratch = {0};
    oa_buf source = {.arena = &scratch};
    oa_buf_puts(&source, LIMITS);
    shorten_categories(pattern->source, &source);
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source.data, source.len, ECMA_OPTIONS, &cause, &offset, NULL);
    oa_arena_free(&scratch);
    if (!code) {
        PCRE2_UCHAR text[160];
        pcre2_get_error_message(cause, text, sizeof text);
        return oa_fail(error, OA_ERROR_INVALID, "%s at offset %zu", (const char *)text,
                       offset > strlen(LIMITS) ? offset - strlen(LIMITS) : 0);
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* where it cannot, the interpreter runs */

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

    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    const pcre2_code *code = __atomic_load_n(&pattern->compiled, __ATOMIC_ACQUIRE);
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.ptr ? text.ptr : "");
    int found = pcre2_match(code, subject, text.len, 0, 0, match, NULL);
    /* Machine code has only 32 KiB to backtrack in. */
    if (found == PCRE2_ERROR_JIT_STACKLIMIT)
        found = pcre2_match(code, subject, text.len, 0, PCRE2_NO_JIT, match, NULL);
    pcre2_match_data_free(match);
    return found >= 0;
}
