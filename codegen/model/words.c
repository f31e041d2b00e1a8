#include "codegen/model/words.h"

#include "oa/buf.h"

#include <ctype.h>

static bool is_word_byte(char byte)
{
    return isascii(byte) && isalnum(byte);
}

static bool is_upper_at(oa_str name, size_t i)
{
    return i < name.len && isascii(name.ptr[i]) && isupper(name.ptr[i]);
}

static bool is_lower_at(oa_str name, size_t i)
{
    return i < name.len && isascii(name.ptr[i]) && islower(name.ptr[i]);
}

/* In "HTTPProxy" the second P starts a word, but in "userIDs" the D does not. */
static bool starts_word(oa_str name, size_t i)
{
    if (i == 0 || !is_word_byte(name.ptr[i - 1]))
        return true;
    if (!is_upper_at(name, i))
        return false;
    bool is_plural = i + 1 < name.len && name.ptr[i + 1] == 's' && !is_lower_at(name, i + 2);
    return is_lower_at(name, i - 1) || (is_lower_at(name, i + 1) && !is_plural);
}

const char *words_snake(oa_str name, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    for (size_t i = 0; i < name.len; i++) {
        if (!is_word_byte(name.ptr[i]))
            continue;
        if (out.len > 0 && starts_word(name, i))
            oa_buf_putc(&out, '_');
        oa_buf_putc(&out, (char)tolower(name.ptr[i]));
    }
    return oa_buf_str(&out).ptr;
}

const char *words_spelled(oa_str name, oa_arena *arena)
{
    static const char *const marks[128] = {
        ['!'] = "not",  ['#'] = "hash",  ['$'] = "dollar",     ['%'] = "percent",  ['&'] = "and",   ['*'] = "star",
        ['+'] = "plus", [','] = "comma", ['-'] = "minus",      ['.'] = "dot",      ['/'] = "slash", [':'] = "colon",
        ['<'] = "lt",   ['='] = "eq",    ['>'] = "gt",         ['?'] = "question", ['@'] = "at",    ['^'] = "caret",
        ['|'] = "pipe", ['~'] = "tilde", ['_'] = "underscore", [' '] = "space",
    };
    oa_buf out = {.arena = arena};
    for (size_t i = 0; i < name.len; i++) {
        unsigned char byte = (unsigned char)name.ptr[i];
        if (is_word_byte(name.ptr[i]))
            oa_buf_putc(&out, name.ptr[i]);
        else if (byte < OA_COUNT(marks) && marks[byte])
            oa_buf_printf(&out, " %s ", marks[byte]);
        else
            oa_buf_printf(&out, " x%02x ", byte);
    }
    return name.len > 0 ? words_snake(oa_buf_str(&out), arena) : "empty";
}

const char *words_upper(const char *word, oa_arena *arena)
{
    char *upper = oa_arena_copy(arena, word, strlen(word) + 1);
    for (char *letter = upper; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return upper;
}

bool words_is_reserved(const char *word)
{
    static const char reserved[] =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield"
        " compl complex concept const const_cast consteval constexpr constinit continue decltype default delete do"
        " double dynamic_cast else enum errno explicit export extern false float for friend goto h_addr h_errno i386 if"
        " imaginary inline int linux long mips mutable namespace new noexcept noreturn not not_eq nullptr operator or"
        " or_eq private protected public register reinterpret_cast requires restrict return sa_handler sa_sigaction"
        " short signed sizeof sparc st_atime st_ctime st_mtime static static_assert static_cast stderr stdin stdout"
        " struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union"
        " unix unsigned using virtual void volatile while xor xor_eq d_fileno s6_addr si_addr si_band si_fd si_int "
        "si_pid"
        " si_ptr si_status si_uid si_value ";
    size_t length = strlen(word);
    for (const char *found = strstr(reserved, word); found && length > 0; found = strstr(found + 1, word))
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return oa_str_ends_with(oa_cstr(word), "_t") || oa_str_starts_with(oa_cstr(word), "oa_");
}

const char *words_for_status(int status, oa_arena *arena)
{
    static const struct {
        int status;
        const char *word;
    } known[] = {
        {0, "default"},
        {1, "informational"},
        {2, "success"},
        {3, "redirection"},
        {4, "client_error"},
        {5, "server_error"},
        {200, "ok"},
        {201, "created"},
        {202, "accepted"},
        {204, "no_content"},
        {206, "partial_content"},
        {301, "moved_permanently"},
        {302, "found"},
        {303, "see_other"},
        {304, "not_modified"},
        {307, "temporary_redirect"},
        {308, "permanent_redirect"},
        {400, "bad_request"},
        {401, "unauthorized"},
        {402, "payment_required"},
        {403, "forbidden"},
        {404, "not_found"},
        {405, "method_not_allowed"},
        {406, "not_acceptable"},
        {408, "request_timeout"},
        {409, "conflict"},
        {410, "gone"},
        {412, "precondition_failed"},
        {413, "too_large"},
        {415, "unsupported_media_type"},
        {422, "unprocessable"},
        {429, "too_many_requests"},
        {500, "internal_error"},
        {501, "not_implemented"},
        {502, "bad_gateway"},
        {503, "unavailable"},
        {504, "gateway_timeout"},
    };
    for (size_t i = 0; i < OA_COUNT(known); i++)
        if (known[i].status == status)
            return known[i].word;
    return oa_str_format(arena, "status_%d", status).ptr;
}

bool words_is_prefix(const char *word)
{
    return islower((unsigned char)*word) && !word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_")] &&
           strcmp(word, "oa") != 0 && strncmp(word, "oa_", 3) != 0;
}
